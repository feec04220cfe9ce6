"""The sample threads. No model wrote them, and each says so in its title and under its answers."""

from uuid import UUID

from agentsite.accounts.models import User
from agentsite.demo.script import Script
from threads.actions import members
from threads.log.transactions import writing
from threads.models import Role
from threads.projects import actions
from threads.projects.members import set_project_member

RETRY = """Double the pause after each failure, and add **jitter** so that clients don't return together.

```python
def retry(call, attempts=4):
    for attempt in range(attempts - 1):
        try:
            return call()
        except ConnectionError:
            time.sleep(random.uniform(0, 2**attempt))
    return call()
```

| after failure | longest pause | longest in all |
|---|--:|--:|
| first | 1 s | 1 s |
| second | 2 s | 3 s |
| third | 4 s | 7 s |"""

INTEREST = r"""At a yearly rate \(r\), a sum has doubled after \(t\) years when \((1 + r)^t = 2\). So

$$t = \frac{\ln 2}{\ln(1 + r)} \approx \frac{0.693}{r}$$

At 6%, that is about **11.9 years**."""

ARABIC = """ثلاث نصائح لاجتماع قصير:

1. أرسل جدول الأعمال مسبقًا.
2. حدّد وقتًا لكل موضوع.
3. اكتب القرارات في ملف `notes.md`.

> إن كفت رسالة، فلا حاجة إلى اجتماع."""

CJK = """| 言語 | あいさつ |
|---|---|
| 日本語 | おはようございます |
| 中文 | 早上好 |
| 한국어 | 좋은 아침입니다 |

どれも朝に使う表現です。親しい相手には、日本語では**おはよう**だけでも十分です。"""


def fill(owner: User, colleague: User) -> dict[str, UUID]:
    """Returns the ids of what it made, by a short name."""
    with writing():
        project = actions.create_project(owner, "Sample: release", "Answer briefly.").project_id
        set_project_member(project, owner, colleague.username, Role.EDITOR)
        scripts = {
            "scripts": _other_scripts(owner),
            "maths": _maths(owner),
            "shared": _shared(owner, colleague),
            "approval": _approval(owner, project),
        }
    return {"project": project} | {name: script.id for name, script in scripts.items()}


def _other_scripts(owner: User) -> Script:
    script = Script(owner, "العربية, 日本語, 한국어")
    script.prompt("كيف أجعل الاجتماع أقصر؟").answer(ARABIC)
    return script.prompt("朝のあいさつを三つの言語で教えてください。").answer(CJK)


def _maths(owner: User) -> Script:
    script = Script(owner, "when savings double").prompt("How long until savings double?")
    return script.think("Solve the equation of compound growth for the time.").answer(INTEREST)


def _shared(owner: User, colleague: User) -> Script:
    script = Script(owner, "retrying a request")
    members.set_member(script.id, owner, colleague.username, Role.EDITOR)
    script.prompt("How should our client retry a failed request?").answer(RETRY)
    script.prompt("Is that safe for a payment?", colleague)
    return script.answer(
        "Only with an idempotency key, so that the server can tell a repeat from a new payment."
    )


def _approval(owner: User, project: UUID) -> Script:
    script = Script(owner, "draft the release notes", project)
    script.prompt("Draft the release notes from what we have discussed.")
    script.say("I'll gather the changes first.")
    script.use("search_threads", "Sample: retrying a request", query="retry")
    script.plan(
        {
            "Find the changes": "completed",
            "Check what affects payments": "in_progress",
            "Write the notes": "pending",
        }
    )
    script.say("The client now retries. One more search should show whether payments are affected.")
    return script.ask_approval("search_threads", query="payment")
