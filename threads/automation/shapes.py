from threads.automation import timing
from threads.automation.models import Run, Schedule, Trigger
from threads.log.shapes import Shape, time_shape

UPCOMING = 3


def schedule_settings(schedule: Schedule) -> Shape:
    """What its owner chose, as `POST schedules/` takes it."""
    at = time_shape(schedule.at) if schedule.at else None
    return {
        **_settings(schedule),
        "at": at,
        "cron": schedule.cron or None,
        "timezone": schedule.timezone or None,
    }


def trigger_settings(trigger: Trigger) -> Shape:
    return {**_settings(trigger), "key": trigger.key or None}


def schedule_shape(schedule: Schedule) -> Shape:
    times = [time_shape(moment) for moment in timing.upcoming(schedule, UPCOMING)]
    next_at = times[0] if times else None
    return {**_state(schedule), **schedule_settings(schedule), "next_at": next_at, "upcoming": times}


def trigger_shape(trigger: Trigger) -> Shape:
    return {**_state(trigger), **trigger_settings(trigger)}


def run_shape(run: Run) -> Shape:
    return {
        "id": run.pk,
        "status": run.status,
        "detail": run.detail or None,
        "thread": str(run.thread) if run.thread else None,
        "message": str(run.message) if run.message else None,
        "due_at": time_shape(run.due_at) if run.due_at else None,
        "created_at": time_shape(run.created_at),
    }


def _settings(automation: Schedule | Trigger) -> Shape:
    return {
        "name": automation.name,
        "text": automation.text,
        "thread": str(automation.thread) if automation.thread else None,
        "project": str(automation.project) if automation.project else None,
        "agent": automation.agent or None,
        "model": automation.model or None,
    }


def _state(automation: Schedule | Trigger) -> Shape:
    return {
        "id": str(automation.id),
        "paused": automation.paused,
        "pause_reason": automation.pause_reason or None,
        "failures": automation.failures,
        "created_at": time_shape(automation.created_at),
    }
