# Code generated from the Go types of package indebugger by scripts/generate. DO NOT EDIT.
"""Each operation's request and answer.

Import this only under TYPE_CHECKING: building these classes would slow every launch.
"""
from __future__ import annotations

from collections.abc import Callable
from typing import Literal, TypedDict

import lldb


class Nothing(TypedDict):
    """Nothing is the request or answer of an operation that has none."""


class Rule(TypedDict, total=False):
    """Rule is what a breakpoint does when it is reached. Its JSON is also stored, as a note, with the editor's breakpoints."""
    # At names the place, under which hits are counted.
    at: str
    when: str
    # HitCondition is N, >=N or %N.
    count: str
    log: str


class AttachRulesRequest(TypedDict):
    """AttachRulesRequest holds the rules that have changed."""
    breakpoints: list[AttachedRule]


class _AttachedRuleRequired(TypedDict):
    id: int


class AttachedRule(_AttachedRuleRequired, total=False):
    """AttachedRule is the rule of one of the adapter's breakpoints. With none, it always stops."""
    rule: Rule


class DescribeBreakpointsRequest(TypedDict):
    """DescribeBreakpointsRequest names some of the adapter's breakpoints."""
    breakpoints: list[NamedBreakpoint]


class NamedBreakpoint(TypedDict):
    """NamedBreakpoint is an adapter's id, with the place of its rule."""
    id: int
    at: str


class DescribeBreakpointsAnswer(TypedDict):
    """DescribeBreakpointsAnswer is in the order of the request."""
    breakpoints: list[BreakpointDetails]


class FunctionNames(TypedDict):
    """FunctionNames are as breakpoints have them."""
    names: list[str]


class Spellings(TypedDict):
    """Spellings are paths of one file."""
    paths: list[str]


class SkipProloguesRequest(TypedDict):
    """SkipProloguesRequest turns LLDB's setting on or off."""
    skip: bool


class _BreakpointDetailsRequired(TypedDict):
    path: str
    line: int
    locations: int
    # Hits counts the passes at which its condition held.
    hits: int


class BreakpointDetails(_BreakpointDetailsRequired, total=False):
    """BreakpointDetails describes a breakpoint by its first location."""
    stale: Staleness


class CheckRequest(TypedDict):
    """CheckRequest holds the expressions to parse."""
    expressions: list[str]


class ForgetHitsRequest(TypedDict):
    """ForgetHitsRequest names a place as a rule does."""
    at: str


class _FrequentHitsAnswerRequired(TypedDict):
    frequent: bool


class FrequentHitsAnswer(_FrequentHitsAnswerRequired, total=False):
    """FrequentHitsAnswer is the answer of FrequentHits."""
    slowest: SlowPlace


class SlowPlace(TypedDict):
    """SlowPlace is one at which the program keeps stopping, as no gate decides its hits."""
    function: str
    path: str
    line: int
    # Hits are those since the program was resumed, and Seconds the time since the first.
    hits: int
    seconds: float
    # Why completes "because", and says what would be faster.
    why: str


class _PlaceRequired(TypedDict):
    paths: list[str]
    line: int
    when: str


class Place(_PlaceRequired, total=False):
    """Place is a function, or a line of a file under each of its spellings."""
    function: str


class _RunToRequestRequired(TypedDict):
    owner: str
    place: Place


class RunToRequest(_RunToRequestRequired, total=False):
    """RunToRequest describes an until location."""
    rule: Rule


class RunToAnswer(TypedDict):
    """RunToAnswer says whether the program has code there."""
    bound: bool


# AccessKind is the kind of access that a watchpoint stops at.
AccessKind = Literal["write", "read", "readWrite"]


class _WatchRequestRequired(TypedDict):
    thread: int
    frame: int
    owner: str
    expression: str
    access: AccessKind


class WatchRequest(_WatchRequestRequired, total=False):
    """WatchRequest names memory by an expression in a frame."""
    condition: str


class WatchAnswer(TypedDict):
    """WatchAnswer describes the watched memory."""
    text: str
    address: str
    size: int
    # EndsWith names the function whose local it is.
    endsWith: str


class _CodePlaceRequired(TypedDict):
    function: str


class CodePlace(_CodePlaceRequired, total=False):
    """CodePlace is a place in the code."""
    path: str
    line: int
    # Stale is set when the source was edited after the build.
    stale: bool
    # Inside names the library function that did the work for this line.
    inside: str


class Access(TypedDict):
    """Access is the read or write at which a watchpoint stopped."""
    owner: str
    changed: bool
    old: str
    new: str
    by: CodePlace


class _OwnerRequestRequired(TypedDict):
    owner: str


class OwnerRequest(_OwnerRequestRequired, total=False):
    """OwnerRequest names the hidden breakpoints of every owner that begins as given."""
    # Stopped is set when the program is known to be stopped.
    stopped: bool


class MuteRequest(TypedDict):
    """MuteRequest names the owner in full."""
    owner: str
    muted: bool


class RearmAnswer(TypedDict):
    """RearmAnswer lists the watchpoints that have ended."""
    ended: list[EndedWatch]


class _EndedWatchRequired(TypedDict):
    owner: str


class EndedWatch(_EndedWatchRequired, total=False):
    """EndedWatch is a watchpoint that has ended."""
    # Returned names the function whose return ended it. Without one, the person's took its slot.
    returned: str


# Landmark says what a hidden breakpoint is for.
Landmark = Literal["entry", "until", "throw", "panic", "trace", "test", "failure", "race", "same"]


class PauseRequest(TypedDict, total=False):
    """PauseRequest is sent again, with Insist, until the program has stopped."""
    insist: bool


class MomentAnswer(TypedDict):
    """MomentAnswer is the answer of Moment."""
    moment: str


class BindFunctionsRequest(TypedDict):
    """BindFunctionsRequest has the rule of each breakpoint, whose place is the function's name."""
    functions: list[Rule]
    # File gets a FunctionRow for each, and another whenever a library changes that.
    file: str


class _FunctionRowRequired(TypedDict):
    function: str
    bound: bool


class FunctionRow(_FunctionRowRequired, total=False):
    """FunctionRow says what became of a name."""
    # Foreign is set when a lone word bound in library code.
    foreign: bool
    why: str


class ExplainFunctionRequest(TypedDict):
    """ExplainFunctionRequest holds a name as it was written."""
    name: str


class ExplainFunctionAnswer(TypedDict):
    """ExplainFunctionAnswer gives the reason, and the nearest names."""
    why: str


class ConfigureRequest(TypedDict, total=False):
    """ConfigureRequest holds the settings of a launch."""
    dir: str
    # SourceMap pairs a folder as it was built with the same folder here.
    sourceMap: list[list[str]]
    # OnlyEnv keeps the debugger's environment from the program.
    onlyEnv: bool


class _HeldProcessRequired(TypedDict):
    pid: int
    # WaitsAt is the address of the system call that it is in.
    waitsAt: str
    # Registers holds the values to put back, by name.
    registers: dict[str, str]


class HeldProcess(_HeldProcessRequired, total=False):
    """HeldProcess is one that waits for the debugger. Its numbers, but for the pid, are in hexadecimal."""
    # Echo is a named pipe with its command's output, for the editor's console.
    echo: str


class OpenCoreRequest(TypedDict):
    """OpenCoreRequest names a core file and its executable."""
    program: str
    core: str


class PrepareRequest(TypedDict, total=False):
    """PrepareRequest describes one run."""
    # Stdio holds the paths of standard input, output and error. An empty one stays as it is.
    stdio: list[str]
    # Log is the terminal that logpoints write to.
    log: str
    # FollowChild debugs the child's side of each fork.
    followChild: bool
    # Forks is the abstract Unix socket that is told of each fork.
    forks: str
    # Main is the function that StopAtMain stops in, if that is not main.
    main: str
    stopAtMain: bool
    breakOnThrow: bool
    # MainPattern is a POSIX pattern in place of Main.
    mainPattern: str
    # BreakOnFailure stops at each failed assertion of GoogleTest or Catch2.
    breakOnFailure: bool
    # Gates is the value of Gates.
    gates: str
    # Kept holds each $name of the session's earlier runs.
    kept: dict[str, Kept]


class StartupRequest(TypedDict, total=False):
    """StartupRequest holds what LLDB's own launch cannot do."""
    appending: list[Appending]


class Appending(TypedDict):
    """Appending is a file that exists, and to which some of the program's descriptors add."""
    path: str
    descriptors: list[int]


class BusyThread(TypedDict):
    """BusyThread names a thread. In an answer, 0 means that there is no loop to look for."""
    thread: int


class WatchReturnsRequest(TypedDict):
    """WatchReturnsRequest names the thread, and the owner of the hidden breakpoint."""
    owner: str
    thread: int


class IsStarvedAnswer(TypedDict):
    """IsStarvedAnswer is false where the system does not tell."""
    starved: bool


class FindLoopAnswer(TypedDict, total=False):
    """FindLoopAnswer has no loop if every call has ended, or the thread now waits."""
    loop: Loop
    # TryAgain is set when either stop was at a place from which LLDB may not find the callers.
    tryAgain: bool


class Loop(TypedDict):
    """Loop is a call that has not returned."""
    thread: int
    frame: int
    # Innermost is the index of the first call that was not seen to end. One above the loop's could not be followed.
    innermost: int
    # MayBeOuter is set when the thread hardly ran.
    mayBeOuter: bool


# StepKind says how far a step goes.
StepKind = Literal["over", "into", "out"]


class _BeginRunRequestRequired(TypedDict):
    thread: int


class BeginRunRequest(_BeginRunRequestRequired, total=False):
    """BeginRunRequest is for a continue, unless it has a Step."""
    step: StepKind
    # Target names the function that a step into is to enter.
    target: str
    # GoesOn is set when a stop is passed over, so that any step goes on.
    goesOn: bool
    # Gates is for a session that Prepare had no part in.
    gates: str


class BeginRunAnswer(TypedDict):
    """BeginRunAnswer says which request the adapter needs."""
    # ByBreakpoints is set when the step has a breakpoint wherever it may end, so that a continue makes it.
    byBreakpoints: bool


class _CausesRequestRequired(TypedDict):
    stepper: int


class CausesRequest(_CausesRequestRequired, total=False):
    """CausesRequest names the thread that was being stepped, or 0."""
    # Report is answered too if the step has plainly ended, which saves a round trip.
    report: StopRequest


class _CausesAnswerRequired(TypedDict):
    threads: list[ThreadReason]
    # HeededPause is set when the script stopped the program because a pause was asked for.
    heededPause: bool
    # Incidental is set when a signal that passes, or a hit that was counted already, would explain the stop.
    incidental: bool
    # StepperLives is set when the stepped thread exists, and MidStep when its step is not over.
    stepperLives: bool
    midStep: bool


class CausesAnswer(_CausesAnswerRequired, total=False):
    """CausesAnswer lists the threads that LLDB gives a reason."""
    # Event says what ended a step, if that was no ordinary flow. Caveat is a note for its report.
    event: str
    caveat: str
    report: StopAnswer


# ReasonKind is what a thread met.
ReasonKind = Literal["breakpoint", "reached", "deleted", "watchpoint", "stepped", "removedTrap", "other", "none"]


class _ThreadReasonRequired(TypedDict):
    id: int
    kind: ReasonKind
    description: str


class ThreadReason(_ThreadReasonRequired, total=False):
    """ThreadReason is one thread's part in a stop."""
    reached: Landmark
    # Hit holds the ids of the adapter's breakpoints that it stands at.
    hit: list[int]
    verdicts: list[Verdict]
    # Held is set when it seems not to have moved since the last stop.
    held: bool
    # Placed is set when it was taken out of a gate, so that what the adapter says of it is untrue.
    placed: bool


class _VerdictRequired(TypedDict):
    stop: bool


class Verdict(_VerdictRequired, total=False):
    """Verdict is what a rule said at a hit."""
    # At names the place, under which hits are counted.
    at: str
    when: str
    # HitCondition is N, >=N or %N.
    count: str
    log: str


class Frame(TypedDict):
    """Frame names one frame of one thread."""
    thread: int
    frame: int


class Shape(TypedDict, total=False):
    """Shape says how much of a value is spelled out. A zero means the script's default."""
    depth: int
    # Width is roughly the most bytes for one value.
    width: int
    # Format is hex, binary or decimal, for its integers.
    format: str


class _ValueRequired(TypedDict):
    name: str
    type: str
    text: str


class Value(_ValueRequired, total=False):
    """Value is one named value, as one line of text."""
    # Handle lists its children, until the program moves.
    handle: int
    # Partial is set when Text leaves something out. Digest then changes with that part.
    partial: bool
    digest: str
    # Error is set when Text says why there is no value.
    error: bool
    # Kind is set for the locals that a stop report may leave out.
    kind: LocalKind


# LocalKind says why a local may tell nothing.
LocalKind = Literal["automatic", "staticTable", "compilerMade"]


# Scope is a kind of variable.
Scope = Literal["local", "global"]


class _VariablesRequestRequired(TypedDict):
    thread: int
    frame: int
    scope: Scope


class VariablesRequest(_VariablesRequestRequired, total=False):
    """VariablesRequest names a scope of a frame."""
    depth: int
    # Width is roughly the most bytes for one value.
    width: int
    # Format is hex, binary or decimal, for its integers.
    format: str


class VariablesAnswer(TypedDict, total=False):
    """VariablesAnswer is one scope of a frame."""
    values: list[Value]
    # Pending names the locals whose declaration has not run yet.
    pending: list[str]
    # Returned is the result of the function that a step has just left.
    returned: Value
    # FrameKey is the same for one call of a function.
    frameKey: str
    # Gap is set when the debug information is why there are no values.
    gap: DebugGap
    optimized: bool
    # PDB names the frame's language, if its locals are read from a PDB file. PDBGlobals is set if its globals are.
    pdb: str
    pdbGlobals: bool
    # Omitted counts the globals that are not listed. Unsearched is set when there may be more.
    omitted: int
    unsearched: bool


# GapKind says which debug information is lacking.
GapKind = Literal["binary", "withheld", "unit", "splitFile", "linesOnly", "generated"]


class _DebugGapRequired(TypedDict):
    kind: GapKind
    binary: str


class DebugGap(_DebugGapRequired, total=False):
    """DebugGap is what a frame's debug information lacks."""
    # File is the split file.
    file: str


class _StalenessRequired(TypedDict):
    binary: str


class Staleness(_StalenessRequired, total=False):
    """Staleness marks a source file that was edited after a binary was built from it."""
    # Certain is set when the text is known to differ, and not only to be newer.
    certain: bool


class _StopRequestRequired(TypedDict):
    thread: int
    frame: int
    timeout: float


class StopRequest(_StopRequestRequired, total=False):
    """StopRequest names the frame of a stop report."""
    depth: int
    # Width is roughly the most bytes for one value.
    width: int
    # Format is hex, binary or decimal, for its integers.
    format: str
    # OnlyIfUsers asks to skip a library's frame.
    onlyIfUsers: bool
    # Renew asks to check first that LLDB's frames are not stale.
    renew: bool
    # Expressions are shown at every stop. Timeout is the seconds that their calls may take.
    expressions: list[str]


class StopAnswer(TypedDict, total=False):
    """StopAnswer describes one frame at a stop. With Skipped or Renewed, it holds nothing else."""
    values: list[Value]
    # Pending names the locals whose declaration has not run yet.
    pending: list[str]
    # Returned is the result of the function that a step has just left.
    returned: Value
    # FrameKey is the same for one call of a function.
    frameKey: str
    # Gap is set when the debug information is why there are no values.
    gap: DebugGap
    optimized: bool
    # PDB names the frame's language, if its locals are read from a PDB file. PDBGlobals is set if its globals are.
    pdb: str
    pdbGlobals: bool
    # Omitted counts the globals that are not listed. Unsearched is set when there may be more.
    omitted: int
    unsearched: bool
    skipped: bool
    # Renewed is set when LLDB had stale frames, so that all must be read again.
    renewed: bool
    access: Access
    stale: Staleness
    file: str
    line: int
    pc: str
    # Alone is set when the program has one thread.
    alone: bool
    # Problems say which conditions had no value, since the last stop report.
    problems: list[str]
    watches: list[Value]


class ChildrenRequest(TypedDict):
    """ChildrenRequest names a page of a value's parts."""
    handle: int
    start: int
    count: int


class ChildrenAnswer(TypedDict):
    """ChildrenAnswer is a page, with the length of the whole list."""
    values: list[Value]
    total: int


class _EvaluateRequestRequired(TypedDict):
    thread: int
    frame: int
    # Timeout is the seconds that all their calls may take.
    timeout: float


class EvaluateRequest(_EvaluateRequestRequired, total=False):
    """EvaluateRequest holds expressions for one frame."""
    depth: int
    # Width is roughly the most bytes for one value.
    width: int
    # Format is hex, binary or decimal, for its integers.
    format: str
    expressions: list[str]


class _EvaluateAnswerRequired(TypedDict):
    values: list[Value]
    # Wrote is set when one may have changed the program's memory.
    wrote: bool


class EvaluateAnswer(_EvaluateAnswerRequired, total=False):
    """EvaluateAnswer has one value for each expression."""
    # Kept holds what they assigned to each $name.
    kept: dict[str, Kept]


class Kept(TypedDict):
    """Kept is the value of a $name, in a form that another debugger can take over."""
    type: str
    # Literal is an expression. Only numbers and pointers have one.
    literal: str


class AddressRequest(TypedDict):
    """AddressRequest holds an expression for one frame."""
    thread: int
    frame: int
    expression: str


class FunctionAddressRequest(TypedDict):
    """FunctionAddressRequest names a function."""
    name: str


class AddressAnswer(TypedDict, total=False):
    """AddressAnswer holds an address in hexadecimal, if there is one."""
    address: str


class ReadMemoryRequest(TypedDict):
    """ReadMemoryRequest asks for up to Count bytes."""
    address: str
    count: int


class ReadMemoryAnswer(TypedDict):
    """ReadMemoryAnswer holds the first of them in base64, or none if the first cannot be read."""
    data: str


class DisassembleRequest(TypedDict):
    """DisassembleRequest asks for Count instructions, of which up to Before precede the address."""
    address: str
    before: int
    count: int


class DisassembleAnswer(TypedDict):
    """DisassembleAnswer is empty where nothing can be read."""
    instructions: list[Instruction]


class Source(TypedDict):
    """Source is a file, as DAP spells it."""
    path: str


class _InstructionRequired(TypedDict):
    address: str
    instruction: str
    symbol: str


class Instruction(_InstructionRequired, total=False):
    """Instruction is one machine instruction."""
    location: Source
    line: int
    # Stale is set when the source was edited after the build.
    stale: bool


class FramesRequest(TypedDict):
    """FramesRequest names frames by their indexes."""
    thread: int
    frames: list[int]


class FramesAnswer(TypedDict):
    """FramesAnswer has one frame for each index."""
    frames: list[StackFrame]


class ThreadsRequest(TypedDict):
    """ThreadsRequest says how many frames of each stack to read."""
    depth: int


class ThreadsAnswer(TypedDict):
    """ThreadsAnswer holds each distinct stack once."""
    threads: list[Thread]
    stacks: list[list[StackFrame]]


class _ThreadRequired(TypedDict):
    id: int
    name: str
    # Stack is an index into the answer's stacks.
    stack: int


class Thread(_ThreadRequired, total=False):
    """Thread is one thread of a stopped program."""
    wait: Wait


class _StackFrameRequired(TypedDict):
    name: str
    instructionPointerReference: str


class StackFrame(_StackFrameRequired, total=False):
    """StackFrame is one frame of a thread's stack."""
    source: Source
    line: int
    # Users is set for the user's own code, even where the path does not show that.
    users: bool
    # Generics are those of a Rust function, whose symbol lacks them.
    generics: list[Generic]


class Generic(TypedDict):
    """Generic is one generic argument, shortened. Parameter is empty if it is not known."""
    parameter: str
    argument: str


# WaitKind is the kind of thing that a thread is blocked on.
WaitKind = Literal["lock", "join"]


# Global and Local name the lock, where a variable does. Local is an expression in LocalFrame.
_Wait_global = TypedDict("_Wait_global", {"global": "str"}, total=False)


class _WaitRequired(TypedDict):
    kind: WaitKind


class Wait(_Wait_global, _WaitRequired, total=False):
    """Wait is what a thread is blocked on."""
    # Address is the lock's, if it is known.
    address: int
    local: str
    localFrame: int
    # Holder is the thread that holds the lock or is being joined, if it is known.
    holder: int
    # HolderGone is set when the process no longer has that thread.
    holderGone: bool
    # Timed is set when the wait ends by itself.
    timed: bool


class _DiagnoseRequestRequired(TypedDict):
    thread: int


class DiagnoseRequest(_DiagnoseRequestRequired, total=False):
    """DiagnoseRequest names the thread that stopped."""
    # MayCall allows a call of an exception's what().
    mayCall: bool


# CrashKind says what went wrong.
CrashKind = Literal["signal", "null", "jump", "stackOverflow", "quotient", "trap", "abort", "assert", "heap", "throw", "uncaught", "terminate", "panic", "sanitizer", "test", "windows", "named"]


# Disposition is what the program does with a signal.
Disposition = Literal["handled", "ignored", "default"]


class Crash(TypedDict, total=False):
    """Crash is what a debugger can establish about a signal, exception or panic. Kind is empty at any other stop."""
    kind: CrashKind
    # Signal is empty at an exception, and Disposition if it is unknown.
    signal: str
    number: int
    disposition: Disposition
    # Exception names a fault that the debugger got in place of a signal, as on macOS. Signal and Code are then Linux's for it.
    exception: str
    # Code is the si_code of a signal from the kernel, which then gives an Address.
    code: int
    address: str
    # Sender is the process that sent any other. Raised is set if that is the program.
    sender: int
    raised: bool
    # Type is an exception's, or the sanitizer's name.
    type: str
    message: str
    # Null names the null pointers on the user's line that fit Address.
    null: list[str]
    # Redirected is set if a test writes to no terminal, so that its output may come late, or not at all.
    redirected: bool
    # Report is a sanitizer's text.
    report: str


class KillerAnswer(TypedDict):
    """KillerAnswer names the signal that ended the program, if one did."""
    signal: str


class TraceRequest(TypedDict):
    """TraceRequest says what to record, and until when."""
    owner: str
    file: str
    places: list[Place]
    # Expressions are the columns. With none, each row has the locals.
    expressions: list[str]
    condition: str
    stopWhen: str
    maxHits: int
    # Suspend holds the ids of the adapter's breakpoints to disable meanwhile.
    suspend: list[int]


class TraceAnswer(TypedDict):
    """TraceAnswer has the line at which each place bound, or -1, and its file."""
    lines: list[int]
    paths: list[str]


class TraceRow(TypedDict, total=False):
    """TraceRow is one hit of a trace."""
    # Place indexes the request's places.
    place: int
    thread: int
    values: list[str]
    # Columns is set in place of Values for several hits in a row: each has one value of every hit.
    columns: list[list[str]]
    # End is set on the row that stopped the program, and Unknown where stopWhen had no value.
    end: str
    unknown: str


class DescribeRunRequest(TypedDict):
    """DescribeRunRequest names the thread that caused the stop, and the file to save the state in."""
    thread: int
    snapshot: str


class DescribeRunAnswer(TypedDict):
    """DescribeRunAnswer describes the first run."""
    program: str
    dir: str
    args: list[str]
    env: list[str]
    libraries: list[str]
    # Omitted counts the variables that the saved state had no room for.
    omitted: int
    # Changed is set when an expression has assigned something, or called a function.
    changed: bool
    # HadStartup is set if Startup has acted on this process.
    hadStartup: bool


class _BeginSecondRunRequestRequired(TypedDict):
    thread: int
    snapshot: str
    # Passes is a file that grows at each pass that may lead to a nearer one.
    passes: str


class BeginSecondRunRequest(_BeginSecondRunRequestRequired, total=False):
    """BeginSecondRunRequest names the main thread, and what to compare with."""
    subject: Subject


class SeekStopRequest(TypedDict):
    """SeekStopRequest says when to stop."""
    owner: str
    # Ties asks for every pass with the same state.
    ties: bool


class CompareStopAnswer(TypedDict, total=False):
    """CompareStopAnswer is empty unless the stop is the nearest so far."""
    nearer: Likeness


class _LikenessRequired(TypedDict):
    differences: int


class Likeness(_LikenessRequired, total=False):
    """Likeness compares one pass of the second run with the first run's stop."""
    # Doubts counts the differences that runs which did the same can have: see Moved, Early and Unset.
    doubts: int
    # Moved is set when some addresses differ, and Early when a breakpoint of the first run has counted more passes.
    moved: bool
    early: bool
    # Callers holds the innermost caller that differs, in the first run and in the second.
    callers: list[CodePlace]
    otherDepth: bool
    # Values are the first few that differ.
    values: list[Difference]
    # Unset names the variables that differ only where the second run seems not to have set them.
    unset: list[str]
    # SubjectBytes is set if they differ: in hexadecimal, or "unreadable".
    subjectBytes: str
    # SubjectMoved is set when its expression names other memory in the second run.
    subjectMoved: bool


class _DifferenceRequired(TypedDict):
    name: str
    first: str
    second: str


class Difference(_DifferenceRequired, total=False):
    """Difference is a variable, or a part of one, that has another value in the second run."""
    # Function is empty for a global.
    function: str


class DescribeSubjectRequest(TypedDict):
    """DescribeSubjectRequest names memory by an expression in a frame."""
    thread: int
    frame: int
    expression: str


class DescribeSubjectAnswer(TypedDict):
    """DescribeSubjectAnswer has the memory, and its value now."""
    subject: Subject
    text: str


class _SubjectRequired(TypedDict):
    expression: str
    # Frame is where the expression is read, or -1 if that is not in the thread that stopped.
    frame: int
    address: str
    size: int
    bytes: str
    # Mask has the bits of Bytes that are compared.
    mask: str


class Subject(_SubjectRequired, total=False):
    """Subject is the memory that a second run is made for, as it is in the first. Addresses and bytes are in hexadecimal."""
    # Home is the frame address and the function of the call whose local it is, if it is one.
    home: list[str]


class RecordWritesRequest(TypedDict):
    """RecordWritesRequest says what to watch, and where to record."""
    owner: str
    subject: Subject
    file: str


class RecordWritesAnswer(TypedDict):
    """RecordWritesAnswer describes the second run before it moves."""
    # Bytes is empty if the memory does not exist yet.
    bytes: str


class WriteRow(TypedDict, total=False):
    """WriteRow is one write."""
    bytes: str
    thread: int
    # Stack has the writing line, then its callers in the user's code.
    stack: list[CodePlace]
    locals: str


class RenderBytesRequest(TypedDict):
    """RenderBytesRequest holds past contents, in hexadecimal, of the memory that an expression names."""
    thread: int
    frame: int
    expression: str
    bytes: list[str]


class RenderBytesAnswer(TypedDict):
    """RenderBytesAnswer is in the order of the request."""
    texts: list[str]


class Stub(TypedDict, total=False):
    """Stub is where a gdb stub listens: on a Unix socket, or else on a host's port."""
    socket: str
    host: str
    port: int


class ArriveRequest(TypedDict, total=False):
    """ArriveRequest says where the first report is to be."""
    # MayRun is set at the first stop after a connection of ours.
    mayRun: bool
    # StopAtMain keeps a program that has begun where it is.
    stopAtMain: bool


class ArriveAnswer(TypedDict, total=False):
    """ArriveAnswer says what the first stop is."""
    # Held is set when the program is only where the stub held it, and RunsOn when that is not to be reported.
    held: bool
    runsOn: bool
    # Deaf is set for a stub that takes no interrupt.
    deaf: bool
    # Notes are for the first report.
    notes: list[str]


class Handlers(TypedDict):
    """Handlers has the function that carries out each operation."""
    # AttachRules gives lldb-dap's breakpoints their rules.
    attachRules: Callable[[lldb.SBDebugger, AttachRulesRequest], Nothing]
    # DescribeBreakpoints says what DAP does not: where each bound, and how often it logged.
    describeBreakpoints: Callable[[lldb.SBDebugger, DescribeBreakpointsRequest], DescribeBreakpointsAnswer]
    # FindSplit picks the functions on which this LLDB would misplace a breakpoint, unless it skips no prologue.
    findSplit: Callable[[lldb.SBDebugger, FunctionNames], FunctionNames]
    # FindLinked gives the paths through symlinks that a file was built under, if this LLDB would not match them itself.
    findLinked: Callable[[lldb.SBDebugger, Place], Spellings]
    # SkipPrologues holds for the breakpoints that are made next.
    skipPrologues: Callable[[lldb.SBDebugger, SkipProloguesRequest], Nothing]
    # Check parses expressions, and fails at the first that is wrong.
    check: Callable[[lldb.SBDebugger, CheckRequest], Nothing]
    # ForgetHits lets a place count its hits from 0 again.
    forgetHits: Callable[[lldb.SBDebugger, ForgetHitsRequest], Nothing]
    # FrequentHits tells whether the running program keeps passing breakpoints that do not stop it.
    frequentHits: Callable[[lldb.SBDebugger, Nothing], FrequentHitsAnswer]
    # RunTo sets the one for an until location.
    runTo: Callable[[lldb.SBDebugger, RunToRequest], RunToAnswer]
    # Watch sets a watchpoint.
    watch: Callable[[lldb.SBDebugger, WatchRequest], WatchAnswer]
    # Rearm puts back the watchpoints that the adapter deleted, and gives up those that have ended.
    rearm: Callable[[lldb.SBDebugger, OwnerRequest], RearmAnswer]
    # Release deletes them. While the program runs, it only disarms the breakpoints.
    release: Callable[[lldb.SBDebugger, OwnerRequest], Nothing]
    # Mute has an owner's watchpoint or trace pass every hit, or act again.
    mute: Callable[[lldb.SBDebugger, MuteRequest], Nothing]
    # Pause stops the program at its next hit, or sends an interrupt that does not wait.
    pause: Callable[[lldb.SBDebugger, PauseRequest], Nothing]
    # CallOffPause undoes what Pause left in place.
    callOffPause: Callable[[lldb.SBDebugger, Nothing], Nothing]
    # Moment gives a text that changes whenever the program resumes, sooner than the adapter says so.
    moment: Callable[[lldb.SBDebugger, Nothing], MomentAnswer]
    # Select makes a frame LLDB's selected one.
    select: Callable[[lldb.SBDebugger, Frame], Nothing]
    # ExpectFunctions comes at a stop, before the adapter is given breakpoints on them.
    expectFunctions: Callable[[lldb.SBDebugger, FunctionNames], Nothing]
    # BindFunctions moves the adapter's breakpoints on these functions to where they are meant, and leaves all others to LLDB.
    bindFunctions: Callable[[lldb.SBDebugger, BindFunctionsRequest], Nothing]
    # ExplainFunction says why a name has no code.
    explainFunction: Callable[[lldb.SBDebugger, ExplainFunctionRequest], ExplainFunctionAnswer]
    # Configure runs before the target exists.
    configure: Callable[[lldb.SBDebugger, ConfigureRequest], None]
    # OpenCore creates the target from a core file.
    openCore: Callable[[lldb.SBDebugger, OpenCoreRequest], None]
    # Prepare runs before each start of the program.
    prepare: Callable[[lldb.SBDebugger, PrepareRequest], None]
    # Startup sets up the new process as a shell would. It follows Prepare, or does without it.
    startup: Callable[[lldb.SBDebugger, StartupRequest], None]
    # Adopt attaches to a process that waits before its first instruction, in place of a launch.
    adopt: Callable[[lldb.SBDebugger, HeldProcess], None]
    # AdoptWaiting does so too, but leaves it running in its wait until LetBegin.
    adoptWaiting: Callable[[lldb.SBDebugger, HeldProcess], None]
    # LetBegin ends that wait.
    letBegin: Callable[[lldb.SBDebugger, Nothing], None]
    # ExpectStub runs before the target of a remote program exists.
    expectStub: Callable[[lldb.SBDebugger, Nothing], None]
    # Connect joins a gdb stub, in place of a launch.
    connect: Callable[[lldb.SBDebugger, Stub], None]
    # StopAtMain sets the hidden breakpoint at main, in a launch that Prepare has no part in.
    stopAtMain: Callable[[lldb.SBDebugger, Nothing], None]
    # BindAtLaunch is BindFunctions for a launch in the editor, which sends the breakpoints itself.
    bindAtLaunch: Callable[[lldb.SBDebugger, BindFunctionsRequest], None]
    # Pace slows a program that prints faster than VS Code can take it.
    pace: Callable[[lldb.SBDebugger, Nothing], None]
    # FindBusy chooses a thread that is not waiting, the given one if it can.
    findBusy: Callable[[lldb.SBDebugger, BusyThread], BusyThread]
    # WatchReturns notes from now on which of a thread's calls end.
    watchReturns: Callable[[lldb.SBDebugger, WatchReturnsRequest], Nothing]
    # IsStarved says, while the program runs, whether that thread has had too little of the processor so far.
    isStarved: Callable[[lldb.SBDebugger, Nothing], IsStarvedAnswer]
    # FindLoop names the innermost of those calls that has not ended. Steps from this stop then begin there.
    findLoop: Callable[[lldb.SBDebugger, Nothing], FindLoopAnswer]
    # BeginRun prepares a step or a continue, which the adapter is then asked for.
    beginRun: Callable[[lldb.SBDebugger, BeginRunRequest], BeginRunAnswer]
    # Causes says what each thread has to do with the stop.
    causes: Callable[[lldb.SBDebugger, CausesRequest], CausesAnswer]
    # ClearGates gives the program its own code again after a pause, at which LLDB calls nothing of ours. It also drops stale frames.
    clearGates: Callable[[lldb.SBDebugger, Nothing], Nothing]
    # AbandonStep drops an interrupted step, whose end would stop some later move.
    abandonStep: Callable[[lldb.SBDebugger, Nothing], Nothing]
    # Stop gives all that a stop report shows of one frame.
    stop: Callable[[lldb.SBDebugger, StopRequest], StopAnswer]
    # Variables lists one scope of a frame.
    variables: Callable[[lldb.SBDebugger, VariablesRequest], VariablesAnswer]
    # Children lists a page of a value's parts.
    children: Callable[[lldb.SBDebugger, ChildrenRequest], ChildrenAnswer]
    # Evaluate gives each expression's value, or why it has none.
    evaluate: Callable[[lldb.SBDebugger, EvaluateRequest], EvaluateAnswer]
    # Address gives the address that an expression holds, or else its own.
    address: Callable[[lldb.SBDebugger, AddressRequest], AddressAnswer]
    # FunctionAddress also finds a function that has no debug information.
    functionAddress: Callable[[lldb.SBDebugger, FunctionAddressRequest], AddressAnswer]
    # Disassemble decodes the instructions around an address.
    disassemble: Callable[[lldb.SBDebugger, DisassembleRequest], DisassembleAnswer]
    # ReadMemory is for an adapter that lacks DAP's request.
    readMemory: Callable[[lldb.SBDebugger, ReadMemoryRequest], ReadMemoryAnswer]
    # Frames describes some frames of a thread.
    frames: Callable[[lldb.SBDebugger, FramesRequest], FramesAnswer]
    # Threads gives every thread's stack, and what it waits for.
    threads: Callable[[lldb.SBDebugger, ThreadsRequest], ThreadsAnswer]
    # Diagnose establishes the facts of a signal, an exception, a panic or a sanitizer's report.
    crash: Callable[[lldb.SBDebugger, DiagnoseRequest], Crash]
    # Killer tells a fatal signal from an exit code, once the program has ended.
    killer: Callable[[lldb.SBDebugger, Nothing], KillerAnswer]
    # Trace sets hidden breakpoints that append a TraceRow to a file at each hit.
    trace: Callable[[lldb.SBDebugger, TraceRequest], TraceAnswer]
    # DescribeRun tells how the first run was launched, and saves its state at this stop.
    describeRun: Callable[[lldb.SBDebugger, DescribeRunRequest], DescribeRunAnswer]
    # BeginSecondRun gives that state to the second run, at the start of main.
    beginSecondRun: Callable[[lldb.SBDebugger, BeginSecondRunRequest], Nothing]
    # SeekStop has the second run stop where it comes nearer to that state than it has been.
    seekStop: Callable[[lldb.SBDebugger, SeekStopRequest], Nothing]
    # CompareStop compares a stop of the second run with that state.
    compareStop: Callable[[lldb.SBDebugger, Nothing], CompareStopAnswer]
    # DescribeSubject finds the memory in the first run.
    describeSubject: Callable[[lldb.SBDebugger, DescribeSubjectRequest], DescribeSubjectAnswer]
    # RecordWrites has the second run append a WriteRow to a file at each write.
    recordWrites: Callable[[lldb.SBDebugger, RecordWritesRequest], RecordWritesAnswer]
    # RenderBytes turns recorded bytes into text, in the first run, which knows their type.
    renderBytes: Callable[[lldb.SBDebugger, RenderBytesRequest], RenderBytesAnswer]
    # Arrive looks at the first stop of a stub's program, whoever connected to it.
    arrive: Callable[[lldb.SBDebugger, ArriveRequest], ArriveAnswer]
