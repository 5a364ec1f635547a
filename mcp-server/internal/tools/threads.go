package tools

import (
	"context"
)

func (t *toolbox) addThreadTools() {
	add(t, tool{
		name:        "list_threads",
		description: "Why does it hang? List a stopped program's threads, equal stacks grouped, with who waits for which lock, who holds it, and any deadlock.",
		readOnly:    true,
	}, t.listThreads)
}

func (t *toolbox) listThreads(ctx context.Context, args sessionArg) (string, error) {
	stop, err := t.currentStop(ctx, args)
	if err != nil {
		return "", err
	}
	threads, err := stop.Threads(ctx)
	if err != nil {
		return "", err
	}
	return t.writer.Threads(threads, t.sessions.Engine.Record), nil
}
