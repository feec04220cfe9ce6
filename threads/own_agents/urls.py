from django.urls import include, path

from threads.own_agents import api as views

below_an_agent = [
    path("", views.AgentDetail.as_view(), name="agent"),
    path("tools/", views.AgentTools.as_view(), name="agent-tools"),
    path("members/", views.AgentMemberList.as_view(), name="agent-members"),
    path("members/<path:username>/", views.AgentMemberDetail.as_view(), name="agent-member"),
]

api = [
    path("agents/", views.AgentList.as_view(), name="agents"),
    path("agents/<str:name>/", include(below_an_agent)),
]
