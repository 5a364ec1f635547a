// Code generated from protocol/ by scripts/generate. DO NOT EDIT.

/**
 * Access is what a window lets its clients do.
 */
export type Access = 'full' | 'inspect';
/**
 * State is where a debug session is in its life.
 */
export type State = 'none' | 'starting' | 'running' | 'stopped' | 'exited';
/**
 * Owner says whose a breakpoint is.
 */
export type Owner = 'person' | 'agent';
/**
 * CallState is how far a call has come.
 */
export type CallState = 'running' | 'done' | 'failed';
/**
 * Code says in one word why a request failed.
 */
export type Code =
  | 'malformed'
  | 'unknownCommand'
  | 'tooLarge'
  | 'version'
  | 'noSession'
  | 'running'
  | 'stale'
  | 'unsupported'
  | 'forbidden'
  | 'adapter'
  | 'timeout'
  | 'internal';
/**
 * PointKind says what a point does.
 */
export type PointKind = 'breakpoint' | 'logpoint' | 'watchpoint' | 'trace';
/**
 * Wish is what the person wants done with something in the view.
 */
export type Wish = 'cancelCall' | 'enablePoint' | 'disablePoint' | 'removePoint' | 'endSession';

export interface Definitions {
  Access?: Access;
  AddBreakpointsParams?: AddBreakpointsParams;
  AgentSession?: AgentSession;
  Binding?: Binding;
  Breakpoint?: Breakpoint;
  BreakpointsChangedEvent?: BreakpointsChangedEvent;
  BreakpointsResult?: BreakpointsResult;
  CallState?: CallState;
  Code?: Code;
  Commands?: Commands;
  DapRequestParams?: DapRequestParams;
  DapRequestResult?: DapRequestResult;
  DebuggerContinuedEvent?: DebuggerContinuedEvent;
  DebuggerStoppedEvent?: DebuggerStoppedEvent;
  EmptyResult?: EmptyResult;
  Event?: Event;
  Events?: Events;
  ExecuteLldbCommandParams?: ExecuteLldbCommandParams;
  ExecuteLldbCommandResult?: ExecuteLldbCommandResult;
  Finding?: Finding;
  Focus?: Focus;
  GetOutputParams?: GetOutputParams;
  GetOutputResult?: GetOutputResult;
  GetScopesParams?: GetScopesParams;
  GetScopesResult?: GetScopesResult;
  GetStackTraceParams?: GetStackTraceParams;
  GetStackTraceResult?: GetStackTraceResult;
  GetStateParams?: GetStateParams;
  GetStateResult?: GetStateResult;
  GetVariablesParams?: GetVariablesParams;
  GetVariablesResult?: GetVariablesResult;
  HelloParams?: HelloParams;
  HelloResult?: HelloResult;
  Move?: Move;
  NewBreakpoint?: NewBreakpoint;
  Output?: Output;
  OutputEvent?: OutputEvent;
  Owner?: Owner;
  PersonAskedEvent?: PersonAskedEvent;
  Place?: Place;
  Point?: Point;
  PointKind?: PointKind;
  RemoveBreakpointsParams?: RemoveBreakpointsParams;
  ReportAgentParams?: ReportAgentParams;
  ReportCallParams?: ReportCallParams;
  Request?: Request;
  Response?: Response;
  Scope?: Scope;
  Session?: Session;
  SessionChangedEvent?: SessionChangedEvent;
  Source?: Source;
  StackFrame?: StackFrame;
  StartFailedEvent?: StartFailedEvent;
  StartSessionParams?: StartSessionParams;
  State?: State;
  StopSessionParams?: StopSessionParams;
  Stopped?: Stopped;
  Variable?: Variable;
  Window?: Window;
  WindowChangedEvent?: WindowChangedEvent;
  WindowFile?: WindowFile;
  Wish?: Wish;
}
/**
 * AddBreakpointsParams adds breakpoints to the window. One on the place of an agent's replaces it; one on the place of the person's is left out.
 */
export interface AddBreakpointsParams {
  breakpoints: NewBreakpoint[];
  /**
   * A session's id: they go when it ends or this client drops.
   */
  temporaryFor?: string;
}
/**
 * NewBreakpoint is a breakpoint as a client asks for it.
 */
export interface NewBreakpoint {
  /**
   * With line, for a source breakpoint.
   */
  path?: string;
  line?: number;
  /**
   * For a function breakpoint.
   */
  function?: string;
  condition?: string;
  hitCondition?: string;
  logMessage?: string;
  /**
   * The client's own text, kept while the breakpoint is an agent's.
   */
  note?: string;
}
/**
 * AgentSession is a session that only the agent's own process knows.
 */
export interface AgentSession {
  id: string;
  text: string;
  isSecondRun?: boolean;
  state: State;
}
/**
 * Binding is what one session's adapter made of a breakpoint.
 */
export interface Binding {
  sessionId: string;
  /**
   * As in a stop's hitBreakpointIds.
   */
  adapterId?: number;
  verified: boolean;
  /**
   * Where it really bound.
   */
  line?: number;
  message?: string;
  /**
   * How many stops it has caused.
   */
  hits?: number;
}
/**
 * Breakpoint is one entry of the window's Breakpoints view.
 */
export interface Breakpoint {
  id: string;
  /**
   * With line, for a source breakpoint.
   */
  path?: string;
  line?: number;
  /**
   * For a function breakpoint.
   */
  function?: string;
  condition?: string;
  hitCondition?: string;
  logMessage?: string;
  /**
   * The client's own text, kept while the breakpoint is an agent's.
   */
  note?: string;
  /**
   * For a data breakpoint: what it watches.
   */
  data?: string;
  enabled: boolean;
  owner: Owner;
  /**
   * It goes with its session, or with the client that added it.
   */
  temporary?: boolean;
  /**
   * One for each session that has answered for it, the last that ended included.
   */
  bindings?: Binding[];
}
/**
 * BreakpointsChangedEvent replaces the client's list of breakpoints.
 */
export interface BreakpointsChangedEvent {
  breakpoints: Breakpoint[];
  /**
   * The person added, removed or edited one.
   */
  byPerson?: boolean;
}
/**
 * BreakpointsResult is the whole list, once the live sessions have answered for the change.
 */
export interface BreakpointsResult {
  breakpoints: Breakpoint[];
}
/**
 * Commands gives each command's parameters and result.
 */
export interface Commands {
  addBreakpoints: {
    params: AddBreakpointsParams;
    result: BreakpointsResult;
  };
  dapRequest: {
    params: DapRequestParams;
    result: DapRequestResult;
  };
  executeLldbCommand: {
    params: ExecuteLldbCommandParams;
    result: ExecuteLldbCommandResult;
  };
  flushOutput: {
    params: GetOutputParams;
    result: EmptyResult;
  };
  getOutput: {
    params: GetOutputParams;
    result: GetOutputResult;
  };
  getScopes: {
    params: GetScopesParams;
    result: GetScopesResult;
  };
  getStackTrace: {
    params: GetStackTraceParams;
    result: GetStackTraceResult;
  };
  getState: {
    params: GetStateParams;
    result: GetStateResult;
  };
  getVariables: {
    params: GetVariablesParams;
    result: GetVariablesResult;
  };
  hello: {
    params: HelloParams;
    result: HelloResult;
  };
  removeBreakpoints: {
    params: RemoveBreakpointsParams;
    result: BreakpointsResult;
  };
  reportAgent: {
    params: ReportAgentParams;
    result: EmptyResult;
  };
  reportCall: {
    params: ReportCallParams;
    result: EmptyResult;
  };
  startSession: {
    params: StartSessionParams;
    result: EmptyResult;
  };
  stopSession: {
    params: StopSessionParams;
    result: EmptyResult;
  };
}
/**
 * DapRequestParams relays one DAP request to the adapter.
 */
export interface DapRequestParams {
  /**
   * Default: the active session.
   */
  sessionId?: string;
  /**
   * The request is refused as stale unless the program is still at this stop.
   */
  stop?: number;
  dapCommand: string;
  /**
   * An object.
   */
  arguments?: {
    [k: string]: unknown;
  };
}
/**
 * DapRequestResult holds the adapter's answer.
 */
export interface DapRequestResult {
  /**
   * An object; empty when the response had no body.
   */
  body: {
    [k: string]: unknown;
  };
}
/**
 * ExecuteLldbCommandParams runs one LLDB command.
 */
export interface ExecuteLldbCommandParams {
  /**
   * Default: the active session.
   */
  sessionId?: string;
  /**
   * The request is refused as stale unless the program is still at this stop.
   */
  stop?: number;
  lldb_command: string;
  /**
   * Default: the current frame, if the program is stopped.
   */
  frameId?: number;
  /**
   * An LLDB command to run in this session if this client drops. It replaces any given before.
   */
  atDisconnect?: string;
  /**
   * The command pauses the program, so it counts as this client's pause.
   */
  pauses?: boolean;
}
/**
 * ExecuteLldbCommandResult holds LLDB's text.
 */
export interface ExecuteLldbCommandResult {
  result: string;
}
/**
 * GetOutputParams asks for a session's output so far. It works on an ended session too.
 */
export interface GetOutputParams {
  /**
   * Default: the active session.
   */
  sessionId?: string;
  /**
   * Only in getOutput: leave out what came before the last restart in place.
   */
  sinceRestart?: boolean;
}
/**
 * EmptyResult is the result of a command that only succeeds or fails.
 */
export interface EmptyResult {}
/**
 * GetOutputResult holds the first and the last MiB. Every output event before it is included, and none after.
 */
export interface GetOutputResult {
  output: Output[];
}
/**
 * Output is one piece of what a session's adapter sent as output.
 */
export interface Output {
  /**
   * DAP's category.
   */
  category: string;
  text: string;
  /**
   * It came while the program was stopped, as the echo of a command does.
   */
  whileStopped?: boolean;
  /**
   * Only in getOutput: how much is missing before this piece.
   */
  droppedBytes?: number;
}
/**
 * GetScopesParams asks for a frame's scopes.
 */
export interface GetScopesParams {
  /**
   * Default: the active session.
   */
  sessionId?: string;
  /**
   * The request is refused as stale unless the program is still at this stop.
   */
  stop?: number;
  /**
   * Default: the current frame.
   */
  frameId?: number;
}
/**
 * GetScopesResult holds the scopes.
 */
export interface GetScopesResult {
  scopes: Scope[];
}
/**
 * Scope is a group of variables, such as the locals or the registers.
 */
export interface Scope {
  name: string;
  variablesReference: number;
  expensive: boolean;
}
/**
 * GetStackTraceParams asks for one thread's frames, innermost first.
 */
export interface GetStackTraceParams {
  /**
   * Default: the active session.
   */
  sessionId?: string;
  /**
   * The request is refused as stale unless the program is still at this stop.
   */
  stop?: number;
  /**
   * Default: the current thread.
   */
  threadId?: number;
  startFrame?: number;
  /**
   * Default 1000.
   */
  levels?: number;
}
/**
 * GetStackTraceResult holds the frames.
 */
export interface GetStackTraceResult {
  stackFrames: StackFrame[];
  /**
   * Present when levels was left out and the stack is deeper than its default.
   */
  truncated?: boolean;
}
/**
 * StackFrame is one frame of a stack.
 */
export interface StackFrame {
  id: number;
  name: string;
  source: Source;
  /**
   * 0 without a source file.
   */
  line: number;
  column: number;
  /**
   * Only after hello.
   */
  instructionPointerReference?: string;
}
/**
 * Source is a frame's file.
 */
export interface Source {
  /**
   * A plain file path; empty without a source file.
   */
  path: string;
}
/**
 * GetStateParams asks what a session is doing.
 */
export interface GetStateParams {
  /**
   * Default: the active session.
   */
  sessionId?: string;
}
/**
 * GetStateResult answers even when there is no session.
 */
export interface GetStateResult {
  state: State;
  isStopped: boolean;
  currentThreadId?: number;
  stopReason?: string;
  session?: Session;
}
/**
 * Session is all that the window knows of one debug session.
 */
export interface Session {
  id: string;
  name: string;
  /**
   * The launch configuration's type; lldb for CodeLLDB.
   */
  debugType: string;
  state: State;
  /**
   * How many times the program has stopped; it numbers the current stop.
   */
  stop: number;
  stopped?: Stopped;
  focus?: Focus;
  exitCode?: number;
  /**
   * The resolved launch or attach arguments. resolvedCargo in them is the cargo that CodeLLDB has built and removed.
   */
  configuration: {
    [k: string]: unknown;
  };
  /**
   * Counts the adapter's answers to setDataBreakpoints. Each deletes watchpoints set by a raw command.
   */
  dataBreakpointChanges?: number;
  /**
   * Present when a client's startSession began it.
   */
  startId?: string;
  lastMove?: Move;
  /**
   * Why the launch failed, or that the adapter died.
   */
  error?: string;
  /**
   * The program runs in a terminal, which the extension cannot read.
   */
  outputInTerminal?: boolean;
  /**
   * The program runs in a terminal, of which the output is a copy. It can trail a stop: see flushOutput.
   */
  outputCopied?: boolean;
  /**
   * CodeLLDB is set to always show disassembly, so no frame has a path or a line.
   */
  showsDisassembly?: boolean;
}
/**
 * Stopped says why the program stopped.
 */
export interface Stopped {
  /**
   * DAP's reason; pause when a pause request caused the stop.
   */
  reason: string;
  threadId: number;
  /**
   * Empty when the adapter gave none.
   */
  description: string;
  allThreadsStopped: boolean;
  /**
   * The adapter's ids.
   */
  hitBreakpointIds?: number[];
}
/**
 * Focus is the frame that the person chose in the Call Stack view.
 */
export interface Focus {
  threadId: number;
  /**
   * The position in the stack; 0 is the innermost.
   */
  frame: number;
}
/**
 * Move is one request that changed whether the program runs.
 */
export interface Move {
  /**
   * Counts the session's moves.
   */
  number: number;
  /**
   * A client's id, or person.
   */
  by: string;
  /**
   * The DAP request, such as next, pause, restart or disconnect; evaluate for a raw command.
   */
  command: string;
}
/**
 * GetVariablesParams asks for the children of a scope or a value.
 */
export interface GetVariablesParams {
  /**
   * Default: the active session.
   */
  sessionId?: string;
  /**
   * The request is refused as stale unless the program is still at this stop.
   */
  stop?: number;
  variablesReference: number;
  /**
   * DAP's paging, like start and count. CodeLLDB ignores all three.
   */
  filter?: string;
  start?: number;
  count?: number;
}
/**
 * GetVariablesResult holds the children.
 */
export interface GetVariablesResult {
  variables: Variable[];
}
/**
 * Variable is one named value.
 */
export interface Variable {
  name: string;
  value: string;
  /**
   * Empty when the adapter gave none.
   */
  type: string;
  /**
   * 0 when it has no children.
   */
  variablesReference: number;
  /**
   * Only after hello.
   */
  evaluateName?: string;
  /**
   * Only after hello.
   */
  memoryReference?: string;
  /**
   * Only after hello.
   */
  indexedVariables?: number;
}
/**
 * HelloParams agrees on a version and turns on the further events.
 */
export interface HelloParams {
  /**
   * The newest version that the client speaks.
   */
  protocolVersion: number;
  /**
   * Shown in the window's log.
   */
  clientName?: string;
  /**
   * As in reportAgent, if another connection reports for this one.
   */
  agentId?: string;
}
/**
 * HelloResult is a snapshot of the window; events keep it current.
 */
export interface HelloResult {
  /**
   * The lower of the two ends' versions.
   */
  protocolVersion: number;
  /**
   * This connection's name in the window.
   */
  clientId: string;
  window: Window;
  /**
   * The live sessions and the last few that ended, oldest first.
   */
  sessions: Session[];
  breakpoints: Breakpoint[];
}
/**
 * Window is the state that belongs to no one session.
 */
export interface Window {
  folders: string[];
  access: Access;
  activeSessionId?: string;
}
/**
 * RemoveBreakpointsParams removes agents' breakpoints. The person's are left alone.
 */
export interface RemoveBreakpointsParams {
  ids: string[];
}
/**
 * ReportAgentParams replaces what the Agents view shows of a client, apart from its calls. It lasts until the client drops.
 */
export interface ReportAgentParams {
  /**
   * The same on each of one agent's connections.
   */
  agentId: string;
  name: string;
  /**
   * Its live sessions outside the editor.
   */
  sessions?: AgentSession[];
  /**
   * Its breakpoints of any kind that the window's list lacks.
   */
  points?: Point[];
}
/**
 * Point is a breakpoint, logpoint, watchpoint or trace.
 */
export interface Point {
  id: string;
  kind: PointKind;
  text: string;
  place?: Place;
  enabled: boolean;
  /**
   * It is hidden in one of the window's sessions.
   */
  inEditor?: boolean;
}
/**
 * Place is a line of a file.
 */
export interface Place {
  path: string;
  line: number;
}
/**
 * ReportCallParams adds one of an agent's tool calls to the view, or replaces the one with its number.
 */
export interface ReportCallParams {
  call: number;
  /**
   * The name of whoever made it.
   */
  agent: string;
  state: CallState;
  /**
   * One line, with its result.
   */
  text: string;
  reply?: string;
  place?: Place;
  findings?: Finding[];
}
/**
 * Finding is a note for a line of source.
 */
export interface Finding {
  path: string;
  line: number;
  text: string;
  /**
   * For its hover.
   */
  detail?: string;
  /**
   * It replaces any earlier finding with the same topic, as it does one on the same line.
   */
  topic?: string;
}
/**
 * StartSessionParams starts debugging in the window. It is answered at once: a session with this StartID follows, or else the event startFailed.
 */
export interface StartSessionParams {
  /**
   * The client's unique name for this start.
   */
  startId: string;
  /**
   * A launch configuration, taken literally: no ${variable} in it is replaced.
   */
  configuration: {
    [k: string]: unknown;
  };
  /**
   * Let VS Code replace the variables after all, as in an entry of launch.json.
   */
  substitute?: boolean;
  /**
   * It is an earlier session's configuration, so CodeLLDB's lldb.launch settings are not added to it again.
   */
  resolved?: boolean;
  /**
   * The workspace folder that it belongs to. Default: the first.
   */
  folder?: string;
  /**
   * Temporary ones, in place before the program runs.
   */
  breakpoints?: NewBreakpoint[];
  /**
   * The id of a session to end first.
   */
  replaces?: string;
}
/**
 * StopSessionParams ends a session as the Stop button does, or cancels a start.
 */
export interface StopSessionParams {
  /**
   * Default: the active session.
   */
  sessionId?: string;
  /**
   * In place of sessionId.
   */
  startId?: string;
}
/**
 * DebuggerContinuedEvent says that a stopped program runs again.
 */
export interface DebuggerContinuedEvent {
  threadId: number;
  allThreadsContinued: boolean;
}
/**
 * DebuggerStoppedEvent says that a program stopped.
 */
export interface DebuggerStoppedEvent {
  reason: string;
  threadId: number;
  description: string;
  allThreadsStopped: boolean;
}
/**
 * Event is the envelope of an event. The event's own fields sit beside these.
 */
export interface Event {
  type: string;
  event: string;
}
/**
 * Events gives each event's fields.
 */
export interface Events {
  breakpointsChanged: BreakpointsChangedEvent;
  debuggerContinued: DebuggerContinuedEvent;
  debuggerStopped: DebuggerStoppedEvent;
  output: OutputEvent;
  personAsked: PersonAskedEvent;
  sessionChanged: SessionChangedEvent;
  startFailed: StartFailedEvent;
  windowChanged: WindowChangedEvent;
}
/**
 * OutputEvent passes on new output.
 */
export interface OutputEvent {
  sessionId: string;
  /**
   * DAP's category.
   */
  category: string;
  text: string;
  /**
   * It came while the program was stopped, as the echo of a command does.
   */
  whileStopped?: boolean;
  /**
   * Only in getOutput: how much is missing before this piece.
   */
  droppedBytes?: number;
}
/**
 * PersonAskedEvent goes to the client that reported the call, point or session.
 */
export interface PersonAskedEvent {
  wish: Wish;
  /**
   * For a call, its number.
   */
  id: string;
}
/**
 * SessionChangedEvent replaces what the client knew of one session.
 */
export interface SessionChangedEvent {
  session: Session;
}
/**
 * StartFailedEvent says that a start ended without a session.
 */
export interface StartFailedEvent {
  startId: string;
  error: string;
}
/**
 * WindowChangedEvent replaces what the client knew of the window.
 */
export interface WindowChangedEvent {
  window: Window;
}
/**
 * Request is the envelope of a request. The command's own fields sit beside these.
 */
export interface Request {
  type: string;
  command: string;
  /**
   * A string or a number, echoed in the response.
   */
  id: unknown;
}
/**
 * Response is the envelope of a response. On success the result's fields sit beside these.
 */
export interface Response {
  type: string;
  command: string;
  /**
   * The request's id, or null if it had no usable one.
   */
  id: unknown;
  success: boolean;
  /**
   * The cause and the next step.
   */
  error?: string;
  code?: Code;
}
/**
 * WindowFile is what a listening window writes to ~/.debugger-mcp/windows/.
 */
export interface WindowFile {
  /**
   * ws://127.0.0.1:PORT, without the token.
   */
  url: string;
  /**
   * Absent when the window requires none.
   */
  token?: string;
  /**
   * The extension host's process id.
   */
  pid: number;
  /**
   * The workspace folders, as absolute paths.
   */
  folders: string[];
}

export const MAX_BREAKPOINTS = 1000;
export const MAX_COMMAND_BYTES = 65536;
export const MAX_FINDINGS = 100;
export const MAX_LINE_LENGTH = 300;
export const MAX_MESSAGE_BYTES = 16777216;
export const MAX_REPLY_LENGTH = 16000;
export const PROTOCOL_VERSION = 2;
