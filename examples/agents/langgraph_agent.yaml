# On the left, the world's names. On the right, the agent's.
tools:
  get_order: {name: lookup_order, args: {order_id: number}}
  send_reply: {name: reply, args: {body: text}}
