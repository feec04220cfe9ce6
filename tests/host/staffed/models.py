"""A key of any text, a number for a username, groups under another name, and `is_active` as a property."""

from zlib import crc32

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import Group, PermissionsMixin
from django.db import models


class Person(AbstractBaseUser, PermissionsMixin):
    subject = models.CharField(primary_key=True, max_length=300)
    badge = models.BigIntegerField(unique=True)
    has_left = models.BooleanField(default=False)
    is_staff = models.BooleanField(default=False)
    groups = models.ManyToManyField(Group, blank=True, related_name="employees")

    objects = BaseUserManager()

    USERNAME_FIELD = "badge"

    def __str__(self):
        return str(self.badge)

    @property
    def is_active(self):
        return not self.has_left

    @classmethod
    def called(cls, name):
        return cls.objects.create(subject=f"oidc|{name}'s ü/{'x' * 100}", badge=crc32(name.encode()))


class Customer(Person):
    class Meta:
        proxy = True
