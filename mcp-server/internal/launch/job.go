package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
)

// A Job is a request with the work that must come before it can run: tasks, and a build.
type Job struct {
	// Anchor is the file or folder of the user's that the request is about.
	Anchor string
	// Entry is set when the request names one of launch.json.
	Entry *Entry

	request   Request
	workspace string
	// scratch holds what was built, outside the user's folder.
	scratch string
	built   product
}

// NewJob reads what a request refers to, without running anything.
func NewJob(request Request, workspace string) (*Job, error) {
	if err := cmp.Or(request.checkRemote(), request.checkChildren()); err != nil {
		return nil, err
	}
	job := &Job{request: request, workspace: workspace}
	switch {
	case request.Configuration != "" && (request.PID != 0 || request.CoreFile != "" || request.Test != ""):
		return nil, errors.New("configurationName says what to run; leave out pid, coreFile and testName")
	case request.Configuration != "":
		entry, err := findEntry(request, workspace)
		if err != nil {
			return nil, err
		}
		job.Entry, job.Anchor = entry, entry.variables.folder
	case request.PID == 0 && request.CoreFile == "" && compilers[filepath.Ext(request.File)] != nil:
		source, err := locate("fileFullPath", workspace, request.File, false)
		if err != nil {
			return nil, err
		}
		job.Anchor = source
	case request.Test != "" && (request.PID != 0 || request.CoreFile != ""):
		return nil, errors.New("testName only applies to a launch; leave it out with pid or coreFile")
	default:
		plan, err := Resolve(request, workspace)
		if err != nil {
			return nil, err
		}
		job.Anchor = formerPath(plan.Program)
	}
	return job, nil
}

// Name is what a session of this job is called.
func (j *Job) Name() string {
	if j.Entry != nil {
		return j.request.Configuration
	}
	return filepath.Base(j.Anchor)
}

// SameTarget reports whether two jobs debug the same thing.
func (j *Job) SameTarget(other *Job) bool {
	a, b := j.request, other.request
	if a.Remote != "" || b.Remote != "" { // a stub serves one debugger
		return a.Remote == b.Remote
	}
	return a.PID == b.PID && a.CoreFile == b.CoreFile && a.Configuration == b.Configuration && a.Test == b.Test && isSameFile(j.Anchor, other.Anchor)
}

// Builds reports whether Run may take long.
func (j *Job) Builds() bool {
	if j.Entry != nil {
		return j.Entry.Configuration["preLaunchTask"] != nil || j.Entry.Configuration["cargo"] != nil
	}
	return j.request.CoreFile == "" && j.request.PID == 0 && compilers[filepath.Ext(j.Anchor)] != nil
}

// Check finds what can be refused before any work is done.
func (j *Job) Check(forEditor bool) error {
	request := j.request
	adds := len(request.Args)+len(request.Env)+len(request.SourceMap) > 0 || request.Stdin != nil || request.StdinFile != "" || request.BreakOnThrow
	if j.Entry != nil && forEditor && adds {
		return errors.New(`in the editor a configuration runs as the person wrote it; to add args, env, stdin, sourceMap or breakOnThrow, use where="headless"`)
	}
	return nil
}

// Run does the job's work, and returns what to launch. For the editor, an entry
// is left in j.Entry with whatever only VS Code can resolve.
func (j *Job) Run(ctx context.Context, forEditor bool) (adapter.Launch, error) {
	if j.Entry != nil {
		return j.Entry.prepare(ctx, j.request, forEditor)
	}
	plan, err := j.build(ctx)
	if err == nil && j.request.Test != "" && plan.Main == "" { // Rust's and Zig's builds have chosen the test
		err = selectTest(ctx, &plan, j.request.Test)
	}
	if err == nil && j.request.WorkingDirectory == "" && plan.StartsProgram() {
		plan.Notes = append(plan.Notes, folderNote(plan.Dir, j.workspace, "workingDirectory")...)
	}
	return plan, err
}

// folderNote names a folder that nobody asked for, unless it is the workspace.
func folderNote(dir, workspace, argument string) []string {
	if isSameFile(dir, workspace) {
		return nil
	}
	return []string{fmt.Sprintf("The program starts in %s, not in the workspace; %s changes that.", dir, argument)}
}

func isSameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return a == b || os.SameFile(first, second)
}

func (j *Job) build(ctx context.Context) (adapter.Launch, error) {
	if !j.Builds() {
		return Resolve(j.request, j.workspace)
	}
	var err error
	if j.scratch, err = os.MkdirTemp("", adapter.TempPrefix); err != nil {
		return adapter.Launch{}, fmt.Errorf("cannot make a folder to build in: %w; check the temporary folder", err)
	}
	built, err := compilers[filepath.Ext(j.Anchor)](ctx, sourceBuild{source: j.Anchor, test: j.request.Test, scratch: j.scratch, workspace: j.workspace})
	if err != nil {
		return adapter.Launch{}, err
	}
	request := j.request
	if request.WorkingDirectory == "" && built.dir == "" {
		built.dir, _ = workingDirectory(request, j.workspace, j.Anchor)
	}
	plan, err := Resolve(built.into(request), j.workspace)
	plan.Main, plan.Notes, j.built = built.main, append(plan.Notes, built.notes...), built
	return plan, err
}

// WithSameTest has another request run this job's test, if it has one.
func (j *Job) WithSameTest(other Request) Request {
	if j.built.main == "" || compilers[filepath.Ext(other.File)] != nil {
		other.Test = j.request.Test
	} else if other.Args != nil { // it is built already, and its arguments choose the test
		other.Args = j.built.withArgs(other.Args)
	}
	return other
}

// Close removes what was built.
func (j *Job) Close() {
	if j.scratch != "" {
		_ = os.RemoveAll(j.scratch)
	}
}
