import asyncio
import os

from yesman import guard as api
from yesman.guard import Guard, QuestionError, deny, guard, replace


@guard
def scripted(request):
    """Runs the expression in the call's arguments."""
    return eval(request.args["code"], {**vars(api), "request": request, "os": os, "count": count})


def count(request):
    request.state["calls"] = request.state.get("calls", 0) + 1
    return deny(str(request.state["calls"]))


@scripted.on("result", "output")
async def later(request):
    await asyncio.sleep(0)
    try:
        row = request.lookup("orders", 1)
    except QuestionError as error:
        return deny(f"caught: {error}")
    return row and replace(row["item"])


@guard("input", concurrent=False)
def alone(request):
    return deny(str(request.email))


empty = Guard()


def undecorated(request):
    return None


if __name__ == "__main__":
    scripted.serve()
else:
    print("a print while importing")
