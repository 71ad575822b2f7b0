"""What `react` and `retrieval` share: the loop, the conversation, the provider and the bill."""

from importlib.util import find_spec

from cujbench.tools.agent import StopRun

if not find_spec("pydantic_ai"):
    raise StopRun("this agent needs the models extra: pip install 'cujbench[models]'")
