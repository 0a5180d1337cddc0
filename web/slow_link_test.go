package web_test

import (
	"flag"
	"math/rand/v2"
	"net"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
)

var lag = flag.Duration("lag", 0, "the most by which the network delays what the page sends, to bring out races")

type laggingListener struct{ net.Listener }

func (l laggingListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	return laggingConn{conn}, err
}

type laggingConn struct{ net.Conn }

func (c laggingConn) Read(into []byte) (int, error) {
	n, err := c.Conn.Read(into)
	time.Sleep(rand.N(*lag + 1))
	return n, err
}

// withSlowLink holds back all that the page sends while a visitor acts, so that every action meets a stale state.
func (p *tab) withSlowLink(act func()) {
	p.t.Helper()
	p.run(`((socket, send, held = []) => {
		socket.send = function (message) { held.push(() => this.readyState === this.OPEN && send.call(this, message)); };
		window.release = () => { socket.send = send; held.forEach((go) => go()); };
	})(WebSocket.prototype, WebSocket.prototype.send)`)
	act()
	p.run(`release()`)
	p.await(`!app.editing`)
}

func TestOnASlowLinkNoEditUndoesTheOneBefore(t *testing.T) {
	p := newSite(t).open(t, linkTo(quick))
	p.withSlowLink(func() {
		p.click("Masking")
		p.enter("Noise level", "0.3")
	})
	p.expect(`["noise", "level", "test_noise", "test_level"].map((name) => app.value(name))`, "masking,0.3,masking,0.3")

	const layers = `state.runs.map((run) => run.settings.layers.join("-"))`
	p.click("code 4")
	p.withSlowLink(func() {
		p.click("+ Layer")
		p.enter("Code size", "5")
		p.click("+ Add")
	})
	p.expect(layers, "64-5,16,64-2")

	p.click(p.run(`state.runs[0].name`))
	p.withSlowLink(func() { p.run(`[1, 2].forEach(() => named("button", "Remove this run")?.click())`) })
	p.expect(layers, "16,64-2")
}

func TestOnASlowLinkAnAnswerSparesTheWidthThatIsBeingTyped(t *testing.T) {
	p := newSite(t).open(t, linkTo(`{"train_size": 640, "layers": [16, 4]}`))
	p.click("Network")
	p.withSlowLink(func() {
		p.enter("Width of layer 1", "20")
		p.press("[data-setting=layers] input", kb.End, "0")
	})
	p.expect(`[app.run.settings.layers, named("input", "Code size").value]`, "20,4,40")
}

func TestOnASlowLinkCommandsKeepTheirOrder(t *testing.T) {
	p := newSite(t).open(t, linkTo(quick))
	p.click("Pause")
	p.withSlowLink(func() {
		p.click("Masking")
		p.click("Digits")
		p.click("Step")
	})
	p.expect(`[app.value("dataset"), state.step]`, "mnist,1")
}

func TestACommandLeftBehindInOneSessionDoesNotBlockTheNext(t *testing.T) {
	p := newSite(t).open(t, linkTo(quick))
	p.withSlowLink(func() {
		p.click("Masking")
		p.run(`app.start(%q, false)`, quick)
	})
	p.click("Step")
	p.await(`state.step === 1`)
	p.expect(`[app.value("noise"), $("ae-notices").innerText]`, "gaussian,")
}
