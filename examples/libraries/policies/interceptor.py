"""An AGENT-HOOKS interceptor: the Agent Control Specification's runtime, with a Rego policy."""

from pathlib import Path

from agent_control_spec import AcsInterceptor

interceptor = AcsInterceptor(str(Path(__file__).with_name("manifest.yaml")))
