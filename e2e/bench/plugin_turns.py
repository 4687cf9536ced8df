"""Times the plugin's hooks, through Hermes's own dispatch, on turns that it does not serve. Prints milliseconds as JSON."""

import json
import sys
import time
import uuid

from hermes_cli.middleware import run_llm_execution_middleware
from hermes_cli.plugins import discover_plugins, invoke_hook

REQUEST = {"messages": [{"role": "system", "content": "x" * 20_000}, {"role": "user", "content": "hello"}]}
# Stands for the model's own time, which is not counted, and in which the engine does what Hermes need not wait for.
MODEL_S = 0.03


def model_call(ids: dict[str, str]) -> float:
    spent = 0.0

    def model(_: object) -> None:
        nonlocal spent
        began = time.perf_counter()
        time.sleep(MODEL_S)
        spent = time.perf_counter() - began

    run_llm_execution_middleware(REQUEST, model, api_mode="chat_completions", **ids)
    return spent


def turn(text: str) -> float:
    """Two model calls, with one tool call between them."""
    ids = {"turn_id": uuid.uuid4().hex, "session_id": "bench"}
    tool = {"tool_name": "terminal", "args": {"command": "ls"}, "tool_call_id": "call_1", **ids}
    began = time.perf_counter()
    invoke_hook("pre_llm_call", user_message=text, platform="cli", **ids)
    in_model = model_call(ids)
    invoke_hook("pre_tool_call", **tool)
    invoke_hook("post_tool_call", result="{}", **tool)
    invoke_hook("transform_tool_result", result="{}", **tool)
    in_model += model_call(ids)
    invoke_hook("transform_llm_output", response_text="Done.", **ids)
    invoke_hook("on_session_end", **ids)
    elapsed = time.perf_counter() - began - in_model
    time.sleep(MODEL_S)
    return elapsed * 1000


discover_plugins()
turn("wait for the engine to start")
print(json.dumps([turn(text) for text in json.loads(sys.argv[1])]))
