package headless

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// greetingLimit is how long an adapter may take to answer its first request.
const greetingLimit = 30 * time.Second

var errNoGreeting = errors.New("the debug adapter did not answer in 30 s")

// launch makes the one handshake that all adapters accept.
func (b *backend) launch(config map[string]any) error {
	greeting, cancel := context.WithTimeoutCause(b.life, greetingLimit, errNoGreeting)
	defer cancel()
	if err := b.greeting.wait(greeting, nil); err != nil {
		return err
	}
	if lent := b.process.lent; lent != nil && b.plan.StartsProgram() {
		lent.showFromNow(b.session.Print)
	}

	if b.profile.BreakpointsFirst {
		if err := b.configure(); err != nil {
			return err
		}
	}
	// The answer to launch may come before initialized, if it fails, or only after configurationDone.
	launched := make(chan error, 1)
	request := b.client.send(fmt.Sprint(config["request"]), config, nil)
	go func() { launched <- request.wait(b.life, nil) }()
	for ready := false; !ready; {
		select {
		case <-b.initialized:
			ready = true
		case err := <-launched:
			if err != nil {
				return err
			}
			launched = nil
		case <-b.client.closed:
			return errAdapterGone
		case <-b.life.Done():
			return nil
		}
	}
	if !b.profile.BreakpointsFirst {
		if err := b.configure(); err != nil {
			return err
		}
	}
	err := b.client.send("configurationDone", map[string]any{}, nil).wait(b.life, nil)
	if launched != nil {
		if launchErr := <-launched; launchErr != nil {
			return launchErr
		}
	}
	return err
}

// configure gives the adapter all that must be in place before the program runs.
func (b *backend) configure() error {
	b.mu.Lock()
	b.takesBreakpoints = true
	b.mu.Unlock()
	b.session.CheckScript(b.life)
	err := b.sendChanges(b.life, func() {})
	if err == nil {
		err = b.session.BindFunctions(b.life)
	}
	if err != nil || b.profile.Prepare == nil {
		return err
	}
	for _, request := range b.profile.Prepare(b.plan) {
		if err := b.client.send(request.Command, request.Arguments, nil).wait(b.life, nil); err != nil {
			return err
		}
	}
	return nil
}
