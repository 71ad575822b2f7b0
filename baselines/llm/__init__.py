"""What `react` and `retrieval` share: the loop, the conversation, the provider and the bill.

It takes seconds to import, so the agents do that only once they are run or priced.
"""

from cujbench.extras import require
from cujbench.tools.agent import StopRun

require("models", StopRun)
