from threads import signals
from threads.saved_prompts.shares import hand_over_prompts

signals.user_leaving.connect(hand_over_prompts)
