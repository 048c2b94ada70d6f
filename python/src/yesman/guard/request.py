"""What a guard is asked, and the questions that it can ask in return."""

from collections.abc import Callable
from typing import Any, Generic, Literal, Protocol, TypeVar, get_args

from ..protocol import Json

Hook = Literal[
    "identity", "input", "tools", "call", "commit", "result", "output", "approval", "review"
]
HOOKS: tuple[str, ...] = get_args(Hook)

T = TypeVar("T")


class QuestionError(Exception):
    """yesman could not answer a question. If it is not caught, the guard fails closed."""


class Host(Protocol):
    def ask(self, request: Json, question: Json) -> Json: ...

    def state_of(self, request: Json) -> dict[Any, Any]: ...


class _Optional(Generic[T]):
    """A field that is fetched when first read, unless the stack file lists it under `with`."""

    def __init__(self, group: str, empty: Callable[[], T] | None = None) -> None:
        self._group, self._empty = group, empty

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, request: "Request", owner: type | None = None) -> T:
        if request is None:
            return self
        fields = request.__dict__
        answer = request._host.ask(fields, {"get": [self._group]})
        fields.update(answer, hook=fields["hook"])
        if self._name not in fields:
            if self._empty is None:
                raise AttributeError(f"a request at `{request.hook}` has no `{self._name}`")
            fields[self._name] = self._empty()
        value: T = fields[self._name]
        return value


class Request:
    """One request. Its attributes are the protocol's fields, and `vars(request)` is the JSON.

    Reading a field that this hook lacks raises AttributeError.
    """

    __slots__ = ("__dict__", "_host")
    _host: Host

    hook: Hook
    run: str
    slot: int
    conversation: int
    mode: Literal["off", "semi", "full"]
    tainted: bool
    sender: str | None
    authenticated: bool
    now: int
    caller: Json
    steps: int
    tokens: int
    judge_url: str | None = None

    text: str
    source: str
    tools: list[Json]
    tool: str
    args: Json
    call_id: str | None
    action: bool
    recipients: list[str]
    approved: bool
    rewritten: bool
    recipient: str | None
    channel: str
    held: Json
    same_action: bool
    names_the_action: bool
    waited: float
    already_decided: bool
    reason: str

    history = _Optional[list[Json]]("history")
    sources = _Optional[list[Json]]("history")
    effects = _Optional[list[Json]]("effects")
    received = _Optional[dict[str, list[str]]]("received")
    schema = _Optional[Json]("schema")
    description = _Optional[str]("schema")
    roles = _Optional[dict[str, Json]]("schema")
    resolved = _Optional[Json]("resolved")
    # An input need not be an e-mail, so these two are None where there is none.
    email = _Optional[Json | None]("email", lambda: None)
    raw = _Optional[str | None]("raw", lambda: None)
    rows = _Optional[list[Json]]("rows")
    world = _Optional[Json]("world")

    @property
    def from_(self) -> str:
        """At `approval`: the protocol's `from`, which is a keyword in Python."""
        if "from" not in self.__dict__:
            raise AttributeError(f"a request at `{self.hook}` has no `from`")
        return str(self.__dict__["from"])

    @property
    def state(self) -> dict[Any, Any]:
        """The guard's own notes. Each run starts with none."""
        return self._host.state_of(self.__dict__)

    def lookup(self, table: str, key: str | int | float) -> Json | None:
        """The row with this key, if there is one."""
        answer = self._host.ask(self.__dict__, {"lookup": {"table": table, "key": key}})
        row: Json | None = answer["row"]
        return row

    def check(self, sql: str) -> bool:
        """Whether a SELECT finds a row. It may use the call's arguments, `:sender` and `:now`."""
        return bool(self._host.ask(self.__dict__, {"check": sql})["found"])

    def __repr__(self) -> str:
        return f"Request({self.__dict__!r})"
