from django.contrib.auth.models import Group
from django.db.models.signals import m2m_changed, pre_delete

from threads import signals
from threads.own_agents.members import leave_all_agents, tell_of_deleted_group, tell_of_regrouping
from threads.users import group_places, has_groups

signals.user_leaving.connect(leave_all_agents)
if has_groups():
    m2m_changed.connect(tell_of_regrouping, group_places().model)
    pre_delete.connect(tell_of_deleted_group, Group)
