package server

import (
	"crypto/rand"
	"net/http"

	"github.com/labstack/echo/v5"
)

const (
	cookieName     = "playground_owner"
	cookieSeconds  = 365 * 24 * 60 * 60
	shortestSecret = 26 // what rand.Text gives
)

// visitor returns the secret in the visitor's cookie, or "".
func visitor(c *echo.Context) string {
	cookie, err := c.Cookie(cookieName)
	if err != nil || len(cookie.Value) < shortestSecret {
		return ""
	}
	return cookie.Value
}

// identify returns the visitor's secret, and gives them one if they have none.
func (h handlers) identify(c *echo.Context) string {
	secret := visitor(c)
	if secret == "" {
		secret = rand.Text()
	}
	cookie := &http.Cookie{Name: cookieName, Value: secret, Path: "/", MaxAge: cookieSeconds, HttpOnly: true, SameSite: http.SameSiteLaxMode}
	if public := h.site.Public; public != nil && h.site.isProxied(c.Request()) { // so that nothing else on that host is sent it
		cookie.Path, cookie.Secure = public.Path, public.Scheme == "https"
	}
	c.SetCookie(cookie)
	return secret
}

// welcome hands out the cookie with the page, so that tabs opened together agree on it before any of
// them starts a session.
func (h handlers) welcome(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c *echo.Context) error {
		h.identify(c)
		return next(c)
	}
}
