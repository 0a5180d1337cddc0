package server

import (
	"cmp"
	"image/png"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"

	"autoencoder-playground/internal/errs"

	"github.com/boombuler/barcode/qr"
	"github.com/labstack/echo/v5"
)

const contentPolicy = "default-src 'self'; img-src 'self' blob: data:; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"

// Site is where the server is found.
type Site struct {
	Listening netip.AddrPort
	Public    *url.URL // nil unless it has a name of its own, or is behind a proxy
}

// answersTo refuses the names that a stranger could point at this computer, to reach it through a visitor's browser.
func (s Site) answersTo(host string) bool {
	name := strings.ToLower((&url.URL{Host: host}).Hostname())
	own, _ := os.Hostname()
	_, notNumeric := netip.ParseAddr(name)
	return notNumeric == nil || name == "localhost" || strings.HasSuffix(name, ".localhost") || strings.HasSuffix(name, ".local") ||
		strings.EqualFold(name, own) || s.Public != nil && strings.EqualFold(name, s.Public.Hostname())
}

// isProxied tells a request to the public address from one straight to the server.
func (s Site) isProxied(r *http.Request) bool {
	return strings.EqualFold(r.Host, s.Public.Host) || strings.EqualFold(r.Host, s.Public.Hostname())
}

// isOwnOrigin is also true of a program, which names no origin.
func (s Site) isOwnOrigin(r *http.Request) bool {
	origin, err := url.Parse(r.Header.Get("Origin"))
	return err == nil && (*origin == url.URL{} || strings.EqualFold(origin.Host, r.Host) || s.Public != nil && strings.EqualFold(origin.Host, s.Public.Host))
}

func (s Site) guard(next echo.HandlerFunc) echo.HandlerFunc {
	origins := http.NewCrossOriginProtection()
	if s.Public != nil {
		_ = origins.AddTrustedOrigin(s.Public.Scheme + "://" + s.Public.Host) // fails only on a malformed origin
	}
	return func(c *echo.Context) error {
		header := c.Response().Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin") // a session's address lets anyone watch it
		header.Set("Cache-Control", "private, no-cache")
		if !s.answersTo(c.Request().Host) {
			return errs.New(errs.Forbidden, "this server does not answer to the name %.80q; its host can allow that with --url", c.Request().Host)
		}
		if origins.Check(c.Request()) != nil {
			return errs.New(errs.Forbidden, "requests from other web sites are refused")
		}
		return next(c)
	}
}

// Addresses lists where other devices can open the page, the likeliest first. It is empty if they cannot.
func (s Site) Addresses() []string {
	if s.Public != nil {
		return []string{s.Public.String()}
	}
	hosts, addresses := []netip.Addr{s.Listening.Addr()}, []string{}
	if s.Listening.Addr().IsUnspecified() {
		hosts = networkAddresses()
	}
	for _, host := range hosts {
		if host.IsGlobalUnicast() {
			addresses = append(addresses, "http://"+netip.AddrPortFrom(host, s.Listening.Port()).String()+"/")
		}
	}
	return addresses
}

func networkAddresses() (hosts []netip.Addr) {
	interfaces, _ := net.Interfaces() // none is an answer too
	for _, card := range interfaces {
		addresses, _ := card.Addrs()
		for _, address := range addresses {
			if prefix, err := netip.ParsePrefix(address.String()); err == nil && prefix.Addr().Is4() && card.Flags&net.FlagRunning != 0 {
				hosts = append(hosts, prefix.Addr())
			}
		}
	}
	// Containers mostly take addresses in 172, and tunnels in 100.
	unlikely := func(host netip.Addr) int { return slices.Index([]byte{172, 100}, host.As4()[0]) }
	slices.SortStableFunc(hosts, func(a, b netip.Addr) int { return cmp.Compare(unlikely(a), unlikely(b)) })
	return hosts
}

func (h handlers) getAddresses(c *echo.Context) error {
	return c.JSON(http.StatusOK, map[string]any{"addresses": h.site.Addresses(), "port": h.site.Listening.Port()})
}

// getQRCode answers with one pixel for each square, and no margin.
func getQRCode(c *echo.Context) error {
	const maxBytes = 1000
	text := c.QueryParam("text")
	if text == "" || len(text) > maxBytes {
		return errs.New(errs.Invalid, `"text" must be 1 to %d bytes`, maxBytes)
	}
	code, err := qr.Encode(text, qr.M, qr.Unicode)
	if err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderContentType, "image/png")
	return png.Encode(c.Response(), code)
}
