"""A chat platform for tests: messages come from chat-in.jsonl, and replies go to chat-out.jsonl."""

import asyncio
import json
from typing import Any


def register(ctx: Any) -> None:
    from gateway.config import Platform
    from gateway.platforms.base import BasePlatformAdapter, MessageEvent, SendResult
    from hermes_constants import get_hermes_home

    home = get_hermes_home()

    def deliver(content: str) -> None:
        with (home / "chat-out.jsonl").open("a") as out:
            out.write(json.dumps(content) + "\n")

    async def send_without_gateway(_config: Any, _chat: str, content: str, **_: Any) -> dict[str, Any]:
        if (home / "chat-down").exists():
            return {"error": "The bot was blocked by the user"}
        deliver(content)
        return {"success": True}

    class TestChat(BasePlatformAdapter):
        async def connect(self, **_: Any) -> bool:
            self._mark_connected()
            self.poller = asyncio.create_task(self.poll())
            return True

        async def poll(self) -> None:
            seen = 0
            while True:
                await asyncio.sleep(0.1)
                for line in (home / "chat-in.jsonl").read_text().split("\n")[seen:-1]:
                    seen += 1
                    said = json.loads(line)
                    chat = f"{said['type']}-{said['sender']}"
                    source = self.build_source(chat_id=chat, chat_type=said["type"], user_id=said["sender"])
                    await self.handle_message(
                        MessageEvent(text=said["text"], source=source, message_id=str(seen))
                    )

        async def disconnect(self) -> None:
            self.poller.cancel()

        async def send(self, chat_id: str, content: str, *_: Any, **__: Any) -> Any:
            deliver(content)
            return SendResult(success=True, message_id="sent")

        async def get_chat_info(self, chat_id: str) -> dict[str, str]:
            return {"name": chat_id, "type": chat_id.split("-")[0]}

    ctx.register_platform(
        "testchat",
        "Test chat",
        lambda config: TestChat(config, Platform("testchat")),
        lambda: True,
        cron_deliver_env_var="TESTCHAT_HOME_CHANNEL",
        standalone_sender_fn=send_without_gateway,
    )
