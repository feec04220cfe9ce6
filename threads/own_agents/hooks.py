from threads import signals
from threads.own_agents.members import leave_all_agents

signals.user_leaving.connect(leave_all_agents)
