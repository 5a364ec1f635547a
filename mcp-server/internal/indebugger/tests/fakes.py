"""As much of LLDB's objects as the script's own bookkeeping asks for."""
import itertools

_process_ids = itertools.count(1)


class Target:
    def __init__(self, triple="x86_64-unknown-linux-gnu"):
        self.triple = triple

    def GetTriple(self):
        return self.triple

    def GetDebugger(self):
        return Debugger(self)

    def GetProcess(self):
        return Process(self)


class Debugger:
    def __init__(self, target=None):
        self.target = target or Target()

    def GetID(self):
        return 1

    def GetSelectedTarget(self):
        return self.target


class Process:
    def __init__(self, target=None):
        self.target, self.unique_id, self.stop_id = target or Target(), next(_process_ids), 1

    def GetTarget(self):
        return self.target

    def GetUniqueID(self):
        return self.unique_id

    def GetStopID(self):
        return self.stop_id


class Thread:
    def __init__(self, process, number=1):
        self.process, self.number = process, number

    def GetProcess(self):
        return self.process

    def GetThreadID(self):
        return self.number


class Frame:
    def __init__(self, thread, pc=0):
        self.thread, self.pc = thread, pc

    def IsInlined(self):
        return False

    def GetThread(self):
        return self.thread

    def GetPC(self):
        return self.pc
