package cluster

import (
	"fmt"
	"io"
	"os"
	"os/exec"
)

// Process is a member of the cluster. It is not safe for concurrent use.
type Process struct {
	command, environment []string
	logPath              string
	running              *exec.Cmd
}

// start returns the process's standard output.
func (p *Process) start() (io.Reader, error) {
	log, err := os.OpenFile(p.logPath, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	child := exec.Command(p.command[0], p.command[1:]...)
	child.Env, child.Stderr, child.SysProcAttr = append(os.Environ(), p.environment...), log, diesWithParent()
	output, err := child.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := child.Start(); err != nil {
		return nil, err
	}
	p.running = child
	return output, nil
}

// failure explains a process that ended before it was ready.
func (p *Process) failure() error {
	p.Kill()
	log, _ := os.ReadFile(p.logPath)
	return fmt.Errorf("a process did not start. %s ends:\n%s", p.logPath, log[max(0, len(log)-2000):])
}

// PID is the id of the running process.
func (p *Process) PID() int { return p.running.Process.Pid }

// Kill ends the process at once, if it runs.
func (p *Process) Kill() {
	if p.running != nil {
		_, _ = p.running.Process.Kill(), p.running.Wait() // It ends by the signal, or has ended already.
		p.running = nil
	}
}
