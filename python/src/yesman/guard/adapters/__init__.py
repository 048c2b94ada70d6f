"""Guards made from other people's libraries. Each is imported only when it is used."""

import os

# The name on the command line, its module, and what it needs from pip.
ADAPTERS = {
    "agent-hooks": ("agent_hooks", "--pre agent-hooks-sdk"),
    "cedar": ("cedar", "cedarpy"),
    "hook-script": ("hook_script", ""),
    "invariant": ("invariant", "invariant-ai"),
    "openai-guardrails": ("openai_guardrails", "openai-guardrails"),
    "presidio": ("presidio", "presidio-analyzer presidio-anonymizer"),
}


def stay_local() -> None:
    """Switches off telemetry and remote modes. The libraries read these as they are imported."""
    os.environ.update(
        # Invariant otherwise sends each trace to its makers' server.
        LOCAL_POLICY="1",
        OPENAI_AGENTS_DISABLE_TRACING="1",
        OTEL_SDK_DISABLED="true",
        HF_HUB_OFFLINE="1",
        HF_HUB_DISABLE_TELEMETRY="1",
        # Presidio otherwise downloads the list of public suffixes, of which it has a copy.
        TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS="",
    )
