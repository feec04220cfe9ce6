"""The least that Django asks of a user model: no groups, no flags, and no manager named `objects`."""

from uuid import uuid4

from django.contrib.auth.base_user import AbstractBaseUser
from django.db import models


class Person(AbstractBaseUser):
    key = models.UUIDField(primary_key=True, default=uuid4)
    address = models.EmailField(unique=True)

    people = models.Manager()

    USERNAME_FIELD = "address"

    @classmethod
    def called(cls, name):
        return cls.people.create(address=f"{name}@example.org")


class Customer(Person):
    class Meta:
        proxy = True
