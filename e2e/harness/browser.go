package harness

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/chromedp/chromedp"
)

const windowWidth, windowHeight = 1280, 800

// startBrowser returns the context of a headless Chromium that can reach only
// this machine, and the function that ends it.
func startBrowser(ctx context.Context, home, profile string) (context.Context, func(), error) {
	path, err := Chromium.Path()
	if err != nil {
		return nil, nil, err
	}
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path),
		chromedp.UserDataDir(profile),
		chromedp.Env("HOME=" + home),
		chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // as root, it will not start otherwise
		chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-sync", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("lang", "en-US"),
		// A page does not live long enough to repay V8's optimising compilers.
		chromedp.Flag("js-flags", "--max-optimized-bytecode-size=0 --no-maglev --no-flush-bytecode --min-semi-space-size=32"),
		// Each of these would start a renderer for a toolbar that nobody sees.
		chromedp.Flag("disable-features", "Translate,InitialWebUI,PreloadTopChromeWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIReloadButton,SpareRendererForSitePerProcess"),
	})
	allocator, endProcess := chromedp.NewExecAllocator(ctx, options...)
	browser, endBrowser := chromedp.NewContext(allocator)
	stop := func() {
		endBrowser()
		endProcess()
	}
	if err := chromedp.Do(browser); err != nil {
		stop()
		return nil, nil, fmt.Errorf("starting %s: %w; set CHROMIUM to a browser that runs headless", path, err)
	}
	return browser, stop, nil
}

// logIn gives the browser the cookie that code-server asks of every window.
func logIn(browser context.Context, serverURL, password string) error {
	ctx, cancel := context.WithTimeout(browser, waitLimit)
	defer cancel()
	if err := chromedp.Do(ctx, chromedp.Navigate(serverURL+"/login")); err != nil {
		return fmt.Errorf("opening code-server's login page: %w", err)
	}
	post := fmt.Sprintf(`fetch("/login", {method: "POST", redirect: "manual", body: new URLSearchParams({password: %q})})
		.then((response) => response.type === "opaqueredirect" || Promise.reject(new Error("password refused")))`, password)
	if _, err := chromedp.Run(ctx, chromedp.Evaluate[bool](post, chromedp.EvalAwaitPromise)); err != nil {
		return fmt.Errorf("logging in to code-server: %w", err)
	}
	return nil
}
