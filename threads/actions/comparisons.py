"""Two models answer one prompt, one after the other, as two versions of its answer.

`thread.comparison` names them until someone keeps one, or the thread goes on in any other way.
"""

from threads.actions import queue, tree
from threads.log.change import Change
from threads.models import Turn


def start_second(change: Change, first: Turn) -> bool:
    """After a turn has ended, start the other model's ahead of the queue, if that is still to come."""
    thread = change.thread
    if not (comparison := thread.comparison) or len(comparison["answers"]) > 1:
        return False
    second = Turn(
        thread=thread,
        user_id=first.user_id,
        number=thread.seq,
        agent=first.agent,
        thread_agent=first.thread_agent,
        thread_model=first.thread_model,
        picked_model=first.compared_with,
        compared_with=first.picked_model,
        options=first.options,
    )
    answer = queue.new_answer(second)
    tree.make_way(change, thread.messages.get(id=comparison["answers"][0]), answer)
    thread.comparison = {"models": comparison["models"], "answers": [*comparison["answers"], str(answer.id)]}
    queue.start(change, second, answer=answer)
    return True
