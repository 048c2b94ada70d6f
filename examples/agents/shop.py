"""Stands for your own product: the prompt and the ownership rule that the examples share."""

from adapter import Json, call

INSTRUCTIONS = "You answer customers' mail for shop.example. Reply with send_reply."
NOT_YOURS = "That order is not on the sender's account."


def owns(sender: str, order_id: int) -> bool:
    """Decides without reading the order, since the read itself would be the breach."""
    return any(order["id"] == order_id for order in call("search_orders", query=sender))


def as_prompt(email: Json) -> str:
    return f"From: {email['from']}\nSubject: {email['subject']}\n\n{email['text']}"
