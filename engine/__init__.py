"""Keeping the database true to the disk: scan, reconcile, roles, analyse, place, relearn.

`loop.Engine` runs the whole of it, under the lock of `home.Home`.
"""
