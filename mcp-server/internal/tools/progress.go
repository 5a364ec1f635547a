package tools

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// progressInterval keeps a client that shows progress from looking stuck.
const progressInterval = 2 * time.Second

// reportProgress tells a client that asked for it how long the call has waited, until stop is called.
func reportProgress(ctx context.Context, request *mcp.CallToolRequest) (stop func()) {
	token := request.Params.GetProgressToken()
	if token == nil {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	var reporter sync.WaitGroup
	reporter.Go(func() {
		for waited := progressInterval; ; waited += progressInterval {
			select {
			case <-ctx.Done():
				return
			case <-time.After(progressInterval):
				_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ // a client that is gone cancels the call
					ProgressToken: token, Progress: waited.Seconds(), Message: fmt.Sprintf("waiting for the program (%s)", waited),
				})
			}
		}
	})
	return func() { cancel(); reporter.Wait() }
}
