from asyncio import new_event_loop, run
