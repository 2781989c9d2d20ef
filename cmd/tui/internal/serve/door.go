package serve

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/ssh"
	"github.com/charmbracelet/wish"
	gossh "golang.org/x/crypto/ssh"
	"golang.org/x/time/rate"
)

const (
	// A passcode is eight of these 29 characters, none of which looks like another: 38 bits.
	passcodeAlphabet = "abcdefghjkmnpqrstuvwxyz234567"
	passcodeLength   = 8

	// One address may get the passcode wrong this often at once, which covers a
	// class behind one router, and then once a second. All together get ten times that.
	wrongAtOnce, wrongPerSecond = 200, 1
	allAddresses                = 10

	// loginTime is how long a connection may take to become a session.
	loginTime = 2 * time.Minute
	// waitingPerSession bounds the connections, logged in or not, as a multiple of the session cap.
	waitingPerSession = 4
)

// door decides who gets in.
type door struct {
	keys     []ssh.PublicKey
	skipped  int // keys with options
	passcode string

	connections chan struct{} // a place for each

	mu     sync.Mutex
	wrong  map[string]*rate.Limiter // by address
	anyone *rate.Limiter
}

func newDoor(config Config) (*door, error) {
	d := &door{
		connections: make(chan struct{}, waitingPerSession*config.MaxSessions),
		wrong:       map[string]*rate.Limiter{}, anyone: rate.NewLimiter(allAddresses*wrongPerSecond, allAddresses*wrongAtOnce),
	}
	if config.AuthorizedKeys != "" {
		return d, d.readKeys(config.AuthorizedKeys)
	}
	for len(d.passcode) < passcodeLength {
		for _, r := range strings.ToLower(rand.Text()) {
			if strings.ContainsRune(passcodeAlphabet, r) && len(d.passcode) < passcodeLength {
				d.passcode += string(r)
			}
		}
	}
	return d, nil
}

// readKeys leaves out a key with options, such as from= or command=: they
// narrow what it may do in ways that this server does not enforce.
func (d *door) readKeys(path string) error {
	rest, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	for {
		key, _, options, after, err := gossh.ParseAuthorizedKey(rest)
		if err != nil {
			break // no further key
		}
		if rest = after; options != nil {
			d.skipped++
		} else {
			d.keys = append(d.keys, key)
		}
	}
	if d.keys == nil {
		return fmt.Errorf("%s: it holds no public key without options", path)
	}
	return nil
}

func (d *door) install(server *ssh.Server) error {
	server.ConnCallback = d.connect
	if d.keys == nil {
		server.PasswordHandler = func(ctx ssh.Context, typed string) bool { return d.tryPasscode(ctx.RemoteAddr(), typed) }
	} else {
		server.PublicKeyHandler = func(_ ssh.Context, offered ssh.PublicKey) bool {
			return slices.ContainsFunc(d.keys, func(key ssh.PublicKey) bool { return ssh.KeysEqual(key, offered) })
		}
	}
	return nil
}

type hangUpKey struct{}

// connect takes a place for a connection, and hangs up on it after loginTime unless a session stops the timer.
func (d *door) connect(ctx ssh.Context, conn net.Conn) net.Conn {
	select {
	case d.connections <- struct{}{}:
	default:
		return nil
	}
	hangUp := time.AfterFunc(loginTime, func() { _ = conn.Close() })
	ctx.SetValue(hangUpKey{}, hangUp)
	context.AfterFunc(ctx, func() {
		hangUp.Stop()
		<-d.connections
	})
	return conn
}

// tryPasscode forgives case, spaces and hyphens. Over the limit it refuses
// without looking, or a guesser would learn just as fast.
func (d *door) tryPasscode(from net.Addr, typed string) bool {
	address, _, _ := net.SplitHostPort(from.String())
	typed = strings.NewReplacer(" ", "", "-", "").Replace(strings.ToLower(typed))
	d.mu.Lock()
	defer d.mu.Unlock()
	own := d.wrong[address]
	if d.anyone.Tokens() < 1 || own != nil && own.Tokens() < 1 {
		return false
	}
	if subtle.ConstantTimeCompare([]byte(typed), []byte(d.passcode)) == 1 {
		return true
	}
	if own == nil {
		for known, limiter := range d.wrong {
			if limiter.Tokens() >= wrongAtOnce {
				delete(d.wrong, known)
			}
		}
		own = rate.NewLimiter(wrongPerSecond, wrongAtOnce)
		d.wrong[address] = own
	}
	own.Allow()
	d.anyone.Allow()
	return false
}

// hostKeyOption loads the key, or makes it, where only its owner can read it.
func hostKeyOption(path string) (ssh.Option, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	option := wish.WithHostKeyPath(path)
	return func(server *ssh.Server) error {
		if err := option(server); err != nil {
			return fmt.Errorf("host key %s: %w", path, err)
		}
		return os.Chmod(path, 0o600)
	}, nil
}
