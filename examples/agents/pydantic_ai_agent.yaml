prefix: shop_
final: {tool: final_result, args: {summary: "{{text}}"}}
