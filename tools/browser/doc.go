// Package browser tests the editor example and the HTML report in headless Chromium.
// It is a module of its own, so that the library does not depend on chromedp.
//
//	go test -C tools/browser .
//	go test -C tools/browser . -profile compact -screenshots /tmp/shots
package browser
