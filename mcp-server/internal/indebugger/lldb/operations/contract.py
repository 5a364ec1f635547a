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


class FindFunctionsRequest(TypedDict):
    """FindFunctionsRequest says which functions, and what to tell of them."""
    file: str
    # Patterns are names, globs or files. With none, it is all of the user's code.
    patterns: list[str]
    purpose: Purpose


# Purpose is what a recording is of.
Purpose = Literal["calls", "lines", "allocations"]


class Functions(TypedDict):
    """Functions are those of one process, at the addresses that it has them."""
    modules: list[Module]
    functions: list[Function]
    layouts: list[Layout]
    # Names has the enumerators of each enum, by their numbers.
    names: list[dict[str, str]]
    # Unmatched says, for each pattern that no function fits, why.
    unmatched: list[str]
    # SourceMap is as in ConfigureRequest. The functions' own paths have been mapped.
    sourceMap: list[list[str]]
    # StoppedAt is the address at which the program stood when they were found.
    stoppedAt: int


class Module(TypedDict):
    """Module is an executable or a library."""
    path: str
    # Bias is what the process adds to the file's addresses.
    bias: int


class _FunctionRequired(TypedDict):
    name: str
    module: int
    # Ranges holds the start and the end of each part of its code. Calls enter at the first.
    ranges: list[int]
    # Site is where its arguments can be read.
    site: int


class Function(_FunctionRequired, total=False):
    """Function is one with code of its own."""
    path: str
    line: int
    isOptimised: bool
    # IsInlined is set if the compiler has also inlined some calls of it.
    isInlined: bool
    # IsDescribed is set if Arguments and Result are known.
    isDescribed: bool
    arguments: list[RecordedValue]
    result: RecordedValue
    # Role is set for a function of a runtime, whose calls are not shown.
    role: Role
    allocator: Allocator


# Role is what a runtime's function does to the calls that are in progress.
Role = Literal["throws", "catches", "jumps"]


class Allocator(TypedDict, total=False):
    """Allocator says what a function of the heap takes, each by the index of an argument."""
    # Factors multiply to the size of a new block.
    factors: list[int]
    # Out points to where the new block's address goes, if that is not the result.
    out: int
    # Freed is the block that is given back.
    freed: int
    # Continues is set for code that one of the others jumps to, and that returns in its place.
    continues: bool


class _RecordedValueRequired(TypedDict):
    layout: int


class RecordedValue(_RecordedValueRequired, total=False):
    """RecordedValue is an argument or a result. One with no pieces is not known, unless its layout has no size."""
    name: str
    pieces: list[Piece]
    # At is where it is among the bytes of a record's values.
    at: int


class _PieceRequired(TypedDict):
    # Register may be "cfa", for the frame's address.
    register: str
    size: int


class Piece(_PieceRequired, total=False):
    """Piece is a part of a value: a register plus Offset, or the memory there."""
    offset: int
    inMemory: bool
    at: int
    # IsBit is set if only the lowest bit is defined.
    isBit: bool


class _LayoutRequired(TypedDict):
    form: Form
    size: int


class Layout(_LayoutRequired, total=False):
    """Layout is how a type's values are recorded: their own bytes, then copies of what they point to."""
    copies: list[Copy]


# From is where the pointer is, and Offset what is added to it.
_Copy_from = TypedDict("_Copy_from", {"from": "int"})


class _CopyRequired(TypedDict):
    at: int
    size: int


class Copy(_Copy_from, _CopyRequired, total=False):
    """Copy is a word that says how many bytes could be read, and then those."""
    offset: int


class _FormRequired(TypedDict):
    kind: FormKind


class Form(_FormRequired, total=False):
    """Form says what some of a layout's bytes mean."""
    # Name is a member's.
    name: str
    at: int
    size: int
    # Bits is set for a number that does not fill its bytes, and Shift then counts those below it.
    bits: int
    shift: int
    isSigned: bool
    # Text is a word, a record's label, or what a null pointer reads as.
    text: str
    names: int
    # Copy is where the copy of what it points to is.
    copy: int
    # LengthAt is where a sequence has its length, or with HasEnd the address of its end.
    lengthAt: int
    hasEnd: bool
    # MayBeUnset is set for a pointer through which the function may give a result.
    mayBeUnset: bool
    parts: list[Form]
    # Tag selects this part of a variant. One without stands for all other tags.
    tag: int


# FormKind is how a Form reads.
FormKind = Literal["word", "integer", "bool", "character", "float", "enum", "pointer", "reference", "cString", "text", "sequence", "record", "variant"]


class _MapProbesRequestRequired(TypedDict):
    choices: list[list[Area]]
    # Shared is the path of the memory that probes write to.
    shared: str
    sharedSize: int


class MapProbesRequest(_MapProbesRequestRequired, total=False):
    """MapProbesRequest has, for each group of modules, the places that would do, the best first."""
    gates: str


class Area(TypedDict):
    """Area is memory in the program. It has an image of the probed code, a page that a child gets empty, the shared memory, and the probes."""
    start: int
    private: int
    shared: int
    code: int
    end: int
    # Distance is that of the image from the probed code.
    distance: int


class MapProbesAnswer(TypedDict, total=False):
    """MapProbesAnswer has an Obstacle, or else the rest."""
    obstacle: str
    areas: list[Area]
    # Breakpoints are the addresses that have one.
    breakpoints: list[int]
    # ThreadWord is the offset, from the thread pointer, of the thread's id, or 0 for a word that only tells threads apart, or -1.
    threadWord: int


class RecordingRequest(TypedDict):
    """RecordingRequest names the file to read, and one that gets a NoteRow for what the recording misses."""
    owner: str
    file: str
    notes: str


class NoteRow(TypedDict):
    """NoteRow is a sentence for the agent."""
    text: str


class Probes(TypedDict):
    """Probes are machine code, with what it takes to get a thread out of that. Bytes are in hexadecimal."""
    # Writes are to the areas, and Patches to the program's own code.
    writes: list[CodeChange]
    patches: list[CodeChange]
    # Jumps holds pairs: the address of a jump on the way to a probe, and the address in the program that it stands for.
    jumps: list[int]
    # Points holds triples, in order: an address in the probes' code, the address that it stands for, and the kind of code that begins there.
    points: list[int]
    routines: list[Routines]
    # Head and Tail are how each probe begins and ends.
    head: list[FrameStep]
    tail: list[FrameStep]
    # Saved names the registers on a probe's stack, in order. Link is the one that a routine goes back by.
    saved: list[str]
    link: str
    # Block and Size name the registers that describe an allocation at a notice.
    block: str
    size: str
    # These three are addresses of words in the shared memory.
    isClosedAt: int
    watchedAt: int
    blockAt: int


class _CodeChangeRequired(TypedDict):
    address: int
    new: str


class CodeChange(_CodeChangeRequired, total=False):
    """CodeChange has the bytes for an address. Old and End are a patch's: what is there, and where its moved instructions end."""
    old: str
    end: int


class Routines(TypedDict):
    """Routines are the code that an area's probes share."""
    start: int
    end: int
    # Done is where a record has been written.
    done: int
    # Door is where a probe goes while the recording is closed, and Notice where one goes that has seen the watched block.
    door: int
    notice: int


class FrameStep(TypedDict):
    """FrameStep is the state of a thread from an offset in a probe's head or tail."""
    offset: int
    # Depth is how far the stack pointer is below the program's.
    depth: int
    isSaved: bool


class _SlowProbesRequired(TypedDict):
    log: str
    functions: list[Function]
    layouts: list[Layout]


class SlowProbes(_SlowProbesRequired, total=False):
    """SlowProbes say what to append to a file, in the same records as probes write."""
    # Lines has the addresses of each function's lines, if those are what is recorded. They are numbered through.
    lines: list[list[int]]


class StackPointersAnswer(TypedDict):
    """StackPointersAnswer has, for each thread, its id, the word that stands for it where its id cannot be had, and its stack pointer."""
    threads: list[list[int]]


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
    """DescribeRunRequest names the thread that caused the stop, and the file to save the state in, if any."""
    thread: int
    snapshot: str


class DescribeRunAnswer(TypedDict):
    """DescribeRunAnswer describes the first run."""
    program: str
    dir: str
    args: list[str]
    env: list[str]
    libraries: list[str]
    # SourceMap is as in ConfigureRequest, however it was set.
    sourceMap: list[list[str]]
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
    # ByChance is set when all the differences are large numbers behind pointers, as a library's seed or start time is.
    byChance: bool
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


class CountPassesRequest(TypedDict):
    """CountPassesRequest names the place, and the pass to stop at, if any."""
    owner: str
    place: Place
    condition: str
    stopAt: int


class _CountAnswerRequired(TypedDict):
    count: int


class CountAnswer(_CountAnswerRequired, total=False):
    """CountAnswer says how far a run has got."""
    # IsNow is set if the last of them is this stop's own.
    isNow: bool
    isUnbound: bool
    # Skip is the one that a history of writes is in, with the passes so far.
    skip: Skip


class Skip(TypedDict):
    """Skip is a part of a run whose writes are not watched."""
    # After counts the rows from the last skip to this one, which lasts for so many passes through an address.
    after: int
    address: int
    passes: int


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
    # IsStatic is set if it is in the executable or a library.
    isStatic: bool


class _RecordWritesRequestRequired(TypedDict):
    owner: str
    subject: Subject
    file: str
    # Skips are made in turn. After Budget more rows comes one that does not end.
    skips: list[Skip]
    budget: int


class RecordWritesRequest(_RecordWritesRequestRequired, total=False):
    """RecordWritesRequest says what to watch, and where to record."""
    # StopAt is the write to stop at, if any.
    stopAt: int
    # Heap also records the block's life, by the allocators that FindFunctions has found.
    heap: bool


class RecordWritesAnswer(TypedDict):
    """RecordWritesAnswer describes the second run before it moves."""
    # Bytes is empty if the memory does not exist yet.
    bytes: str
    # Count is that of the writes so far.
    count: int


# HistoryEvent is what a WriteRow tells of, if not of a write.
HistoryEvent = Literal["allocated", "freed", "skipped", "unknown"]


class WriteRow(TypedDict, total=False):
    """WriteRow is one write, or another event."""
    event: HistoryEvent
    # Size is a block's, or the passes of a skip. Offset is that of the memory in the block.
    size: int
    offset: int
    byAllocator: bool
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
    # StopAtThrows sets those that PrepareRequest.BreakOnThrow would have.
    stopAtThrows: Callable[[lldb.SBDebugger, Nothing], Nothing]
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
    # FindFunctions writes Functions to a file.
    findFunctions: Callable[[lldb.SBDebugger, FindFunctionsRequest], Nothing]
    # MapProbes gets memory in the program for probes, if it may have any.
    mapProbes: Callable[[lldb.SBDebugger, MapProbesRequest], MapProbesAnswer]
    # SetProbes reads Probes from a file. They are in the program whenever it runs, until their owner is released.
    setProbes: Callable[[lldb.SBDebugger, RecordingRequest], Nothing]
    # SetSlowProbes reads SlowProbes from a file, and does their work by hidden breakpoints.
    setSlowProbes: Callable[[lldb.SBDebugger, RecordingRequest], Nothing]
    # StackPointers tells where each thread's stack ends.
    stackPointers: Callable[[lldb.SBDebugger, Nothing], StackPointersAnswer]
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
    # CountPasses has a run count its passes through a place. It is due before each resume.
    countPasses: Callable[[lldb.SBDebugger, CountPassesRequest], CountAnswer]
    # CountSoFar says how many passes or writes the run has counted.
    countSoFar: Callable[[lldb.SBDebugger, Nothing], CountAnswer]
    # DescribeSubject finds the memory in the first run.
    describeSubject: Callable[[lldb.SBDebugger, DescribeSubjectRequest], DescribeSubjectAnswer]
    # RecordWrites has the second run append a WriteRow to a file at each write. It is due before each resume.
    recordWrites: Callable[[lldb.SBDebugger, RecordWritesRequest], RecordWritesAnswer]
    # RenderBytes turns recorded bytes into text, in the first run, which knows their type.
    renderBytes: Callable[[lldb.SBDebugger, RenderBytesRequest], RenderBytesAnswer]
    # Arrive looks at the first stop of a stub's program, whoever connected to it.
    arrive: Callable[[lldb.SBDebugger, ArriveRequest], ArriveAnswer]
