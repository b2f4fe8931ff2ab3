"""The engine, which keeps the database in step with the disk and runs the learner.

It scans the music folder, infers the roles of folders, analyses new files, carries out filings, and
updates and relearns the views. `loop.Engine` drives all of that. Only the process that holds
`state_dirs.StateDirs.engine_lock` may run it.
"""
