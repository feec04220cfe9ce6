from django import template

from threads.code.state import why_off

register = template.Library()
register.simple_tag(why_off, name="why_code_is_off")
