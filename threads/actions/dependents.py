"""Clears away what points at a row, so that deleting the row itself is a short write."""

from django.db import models
from django.db.models.deletion import get_candidate_relations_to_delete

from threads.log.transactions import writing

BATCH = 200


def clear_dependents(row: models.Model) -> bool:
    """Do for one batch of this app's rows what deleting `row` would do. False when none is left."""
    for relation in get_candidate_relations_to_delete(row._meta):
        if not isinstance(relation, models.ForeignObjectRel):
            continue
        model, name = relation.field.model, relation.field.name
        if model._meta.app_label != "threads" or not relation.one_to_many:
            continue
        rows = model._base_manager.filter(**{name: row}).order_by()
        if ids := list(rows.values_list("pk", flat=True)[:BATCH]):
            with writing():
                if relation.on_delete is models.SET_NULL:
                    rows.filter(pk__in=ids).update(**{name: None})
                else:
                    rows.filter(pk__in=ids).delete()
            return True
    return False
