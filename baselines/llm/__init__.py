"""What `react` and `retrieval` share: the loop, the conversation, the provider and the bill.

It takes seconds to import, so the agents do that only once they are run or priced.
"""

from importlib.util import find_spec

from cujbench.tools.agent import StopRun

if not find_spec("pydantic_ai"):
    raise StopRun("this agent needs the models extra: pip install 'cujbench[models]'")
