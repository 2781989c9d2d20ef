package serve

import (
	"context"
	"crypto/ed25519"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	gossh "golang.org/x/crypto/ssh"

	"knnrank/cmd/tui/internal/screentest"
	"knnrank/compute"
	"knnrank/compute/dataset"
	"knnrank/compute/matrix"
	"knnrank/model"
	"knnrank/themes"
	"knnrank/views"
)

type testServer struct {
	*Server
	t    testing.TB
	stop func()
}

func startServer(t testing.TB, tune func(*Config)) testServer {
	config := Config{
		Listen: "127.0.0.1:0", HostKey: filepath.Join(t.TempDir(), "knnrank", "host_key"), MaxSessions: 100, IdleTimeout: time.Hour,
		Pipeline: compute.New(compute.Config{Slots: Slots()}), Settings: compute.Defaults(),
		Look: themes.Environment.Look, Log: func(string) {}, Attendance: func(int) {},
	}
	if tune != nil {
		tune(&config)
	}
	server, err := Listen(config)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- server.Serve(ctx) }()
	stop := sync.OnceFunc(func() {
		if cancel(); <-served != nil {
			t.Error("the server failed")
		}
	})
	t.Cleanup(stop)
	return testServer{server, t, stop}
}

func (s testServer) dial(auth ...gossh.AuthMethod) (*gossh.Client, error) {
	client, err := gossh.Dial("tcp", s.Addr().String(), &gossh.ClientConfig{
		User: "guest", Auth: auth, HostKeyCallback: gossh.FixedHostKey(s.ssh.HostSigners[0].PublicKey()),
	})
	if err == nil {
		s.t.Cleanup(func() { _ = client.Close() })
	}
	return client, err
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (s testServer) login() *gossh.Client { return must(s.dial(gossh.Password(s.door.passcode))) }

// shell is a session with a terminal, whose output nobody reads yet.
type shell struct {
	*gossh.Session
	client *gossh.Client
	output io.Reader
	keys   io.Writer
	errors *strings.Builder
}

// oneAtATime keeps keys and the terminal's answers from being written at once, which garbles an SSH channel.
type oneAtATime struct {
	sync.Mutex
	w io.Writer
}

func (o *oneAtATime) Write(data []byte) (int, error) {
	o.Lock()
	defer o.Unlock()
	return o.w.Write(data)
}

func (s testServer) shell(width, height int) shell {
	sh := shell{client: s.login(), errors: new(strings.Builder)}
	sh.Session = must(sh.client.NewSession())
	sh.output, sh.keys, sh.Stderr = must(sh.StdoutPipe()), &oneAtATime{w: must(sh.StdinPipe())}, sh.errors
	if err := errors.Join(sh.RequestPty("xterm-256color", height, width, nil), sh.Shell()); err != nil {
		s.t.Fatal(err)
	}
	return sh
}

type guest struct {
	shell
	*screentest.Screen
}

func (s testServer) join() guest {
	sh := s.shell(100, 30)
	return guest{sh, screentest.New(s.t, sh.output, sh.keys, 100, 30, screentest.Dark)}
}

func TestEachVisitorTunesResizesAndQuitsOnTheirOwn(t *testing.T) {
	s := startServer(t, nil)
	one, other := s.join(), s.join()
	one.WaitFor("351 edges")
	one.Type("KKsA")
	one.WaitFor("k 10", "σ 1.11", "α 0.90", "438 edges")
	one.Resize(160, 45)
	if err := one.WindowChange(45, 160); err != nil {
		t.Fatal(err)
	}
	one.WaitFor("6 Health", ": set")
	one.Type("q")
	if err := one.Wait(); err != nil {
		t.Error(err)
	}
	one.WaitUntilRestored()
	other.WaitFor("k 8", "351 edges")
	if searches := s.config.Pipeline.Work()["neighbours"].Runs; searches != 1 {
		t.Errorf("%d searches for two visitors", searches)
	}
}

func TestOnlyThePasscodeAdmits(t *testing.T) {
	s := startServer(t, nil)
	_, key, _ := ed25519.GenerateKey(nil)
	for name, auth := range map[string][]gossh.AuthMethod{
		"nothing": nil, "no passcode": {gossh.Password("")}, "a wrong passcode": {gossh.Password("aaaa-aaaa")}, "a key": {gossh.PublicKeys(must(gossh.NewSignerFromKey(key)))},
	} {
		if _, err := s.dial(auth...); err == nil {
			t.Errorf("%s got in", name)
		}
	}
	join, notes := s.Invitation()
	if _, err := s.dial(gossh.Password(strings.ToUpper(strings.TrimPrefix(join[1], "passcode")))); err != nil {
		t.Errorf("the passcode as printed, in capitals: %v", err)
	}
	if !strings.HasPrefix(join[0], "ssh -p ") || !strings.Contains(notes[len(notes)-1], "--listen") {
		t.Errorf("the invitation is %q, %q", join, notes)
	}
}

func TestOnlyAuthorizedKeysAdmit(t *testing.T) {
	var signers [3]gossh.Signer
	for i := range signers {
		_, key, _ := ed25519.GenerateKey(nil)
		signers[i] = must(gossh.NewSignerFromKey(key))
	}
	path := filepath.Join(t.TempDir(), "keys")
	listed := "# team\n" + string(gossh.MarshalAuthorizedKey(signers[0].PublicKey())) + `command="backup" ` + string(gossh.MarshalAuthorizedKey(signers[1].PublicKey()))
	if err := os.WriteFile(path, []byte(listed), 0o600); err != nil {
		t.Fatal(err)
	}
	s := startServer(t, func(c *Config) { c.AuthorizedKeys = path })
	for i, signer := range signers {
		if _, err := s.dial(gossh.PublicKeys(signer), gossh.Password("")); (err == nil) != (i == 0) {
			t.Errorf("key %d: %v", i, err)
		}
	}
}

func TestAClassBehindOneAddressGetsInButAGuesserIsStopped(t *testing.T) {
	d := must(newDoor(Config{}))
	room, elsewhere := &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}, &net.TCPAddr{IP: net.IPv4(127, 0, 0, 2)}
	for student := range 40 {
		for range 3 {
			d.tryPasscode(room, "typo")
		}
		if !d.tryPasscode(room, d.passcode) {
			t.Fatalf("student %d was refused", student)
		}
	}
	for range 10_000 {
		d.tryPasscode(room, "guess")
	}
	if d.tryPasscode(room, d.passcode) || !d.tryPasscode(elsewhere, d.passcode) {
		t.Error("guessing must lock out its own address, and no other")
	}
}

func TestVisitorsGetTheExplorerAndNothingElse(t *testing.T) {
	s := startServer(t, nil)
	if output, err := must(s.login().NewSession()).CombinedOutput("id"); err == nil || !strings.Contains(string(output), "no commands") {
		t.Errorf("a command gave %q, %v", output, err)
	}
	blind, complaint := must(s.login().NewSession()), new(strings.Builder)
	if blind.Stderr = complaint; blind.Shell() != nil || blind.Wait() == nil || !strings.Contains(complaint.String(), "ssh -t") {
		t.Errorf("no terminal gave %q", complaint)
	}
	client := s.login()
	_, local := client.Dial("tcp", s.Addr().String())
	_, remote := client.Listen("tcp", "127.0.0.1:0")
	session := must(client.NewSession())
	_, second := client.NewSession()
	agent, _ := session.SendRequest("auth-agent-req@openssh.com", true, nil)
	if local == nil || remote == nil || second == nil || agent || session.RequestSubsystem("sftp") == nil {
		t.Error("a forward, a second session, an agent or a subsystem was allowed")
	}
	g := s.join()
	g.WaitFor("351 edges")
	g.Type(":names " + s.config.HostKey + "\r")
	g.WaitFor("visitors cannot choose files")
	g.Type(":points 1000000\r")
	g.WaitFor("up to 5000 points", "70×2")
}

func TestWhatAGuestMayAskFor(t *testing.T) {
	host := compute.Defaults()
	host.File = "served.npy"
	small, large := &dataset.Data{InputRows: 1797, Points: matrix.Dense{Rows: 1797, Cols: 64}}, &dataset.Data{InputRows: 70_000, Points: matrix.Dense{Rows: 70_000, Cols: 784}}
	for _, c := range []struct {
		option, value    string
		onSmall, onLarge bool
	}{
		{"k", "32", true, true}, {"k", "64", true, false}, {"k", "65", false, false}, {"alpha", "0.9999", true, true},
		{"metric", "cosine", true, false}, {"standardize", "on", true, false}, {"seed", "1", true, false}, {"layout", "1,2", false, false},
	} {
		wanted, options := host, compute.Options()
		if err := options[slices.IndexFunc(options, func(o compute.Option) bool { return o.Name == c.option })].Set(&wanted, c.value); err != nil {
			t.Fatal(err)
		}
		if onSmall, onLarge := allow(host, host, wanted, small) == nil, allow(host, host, wanted, large) == nil; onSmall != c.onSmall || onLarge != c.onLarge {
			t.Errorf("%s %s is allowed on small data: %v, on large: %v", c.option, c.value, onSmall, onLarge)
		}
	}
}

func TestSessionsAndIdleTimeAreCappedButFollowersStay(t *testing.T) {
	s := startServer(t, func(c *Config) { c.MaxSessions, c.IdleTimeout, c.Present = 2, 300*time.Millisecond, true })
	follower, stray := s.join(), s.join()
	follower.WaitFor("following")
	stray.WaitFor("following")
	if third := s.join(); third.Wait() == nil || !strings.Contains(third.errors.String(), "full") {
		t.Errorf("a third visitor got %q", third.errors)
	}
	if stray.Type("K"); stray.Wait() != nil || !strings.Contains(stray.errors.String(), "without a key") {
		t.Errorf("an idle visitor got %q", stray.errors)
	}
	scene := model.Scene{Settings: compute.Defaults(), State: views.State{Screen: views.Compare}}
	scene.Settings.K = 11
	s.Publish(scene)
	follower.WaitFor("k 11", "Grolmusz", "following")
	s.join().WaitFor("k 11", "Grolmusz")
}

func TestAStallAPanicOrADroppedConnectionTouchesNobodyElse(t *testing.T) {
	s := startServer(t, func(c *Config) {
		c.Look = func(e themes.Environment) themes.Look {
			if e.Getenv("TERM") == "cursed" {
				panic("a fault in one session")
			}
			return e.Look()
		}
	})
	bystander := s.join()
	bystander.WaitFor("351 edges", "Sinkhorn")
	before := runtime.NumGoroutine()

	cursed, complaint := s.login(), new(strings.Builder)
	session := must(cursed.NewSession())
	session.Stderr = complaint
	if errors.Join(session.RequestPty("cursed", 24, 80, nil), session.Shell()) != nil || session.Wait() == nil || !strings.Contains(complaint.String(), "internal error") {
		t.Errorf("the panic gave %q", complaint)
	}
	// This visitor reads nothing, and asks for whole screens until the window is full.
	stalled := s.shell(1000, 1000)
	for range 60 {
		_, _ = io.WriteString(stalled.keys, "t")
		time.Sleep(20 * time.Millisecond)
	}
	dropped := s.join()
	dropped.Type("4")
	dropped.WaitFor("Choosing k")

	bystander.Type("K")
	bystander.WaitFor("k 9", "exact")
	for _, client := range []*gossh.Client{cursed, stalled.client, dropped.client} {
		_ = client.Close()
	}
	for deadline := time.Now().Add(time.Minute); runtime.NumGoroutine() > before; time.Sleep(10 * time.Millisecond) {
		if stacks := make([]byte, 1<<20); time.Now().After(deadline) {
			t.Fatalf("%d goroutines were left behind:\n%s", runtime.NumGoroutine()-before, stacks[:runtime.Stack(stacks, true)])
		}
	}
}

func TestShutdownRestoresEveryTerminal(t *testing.T) {
	s := startServer(t, nil)
	g := s.join()
	g.WaitFor("351 edges")
	s.stop()
	if err := g.Wait(); err != nil || !strings.Contains(g.errors.String(), "shutting down") {
		t.Errorf("the session ended with %v and %q", err, g.errors)
	}
	g.WaitUntilRestored()
}

func TestTheHostKeyPersistsForItsOwnerAlone(t *testing.T) {
	first := startServer(t, nil)
	second := startServer(t, func(c *Config) { c.HostKey = first.config.HostKey })
	fingerprint := func(s testServer) string { return gossh.FingerprintSHA256(s.ssh.HostSigners[0].PublicKey()) }
	if fingerprint(first) != fingerprint(second) || first.door.passcode == second.door.passcode {
		t.Error("the key must stay, and the passcode change")
	}
	if mode := must(os.Stat(first.config.HostKey)).Mode().Perm(); mode != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("mode %o", mode)
	}
}
