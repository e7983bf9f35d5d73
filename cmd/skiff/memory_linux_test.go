package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// The process stays within --max-memory, as the kernel counts it.
func TestPeakMemory(t *testing.T) {
	const limitKB = 200 << 10
	for name, script := range map[string]string{
		"the machine":           "9 9 9 f x\n9 9 9 f x\n",
		"the stepper":           ":trace --summary --steps 1e9 SSS(SS)SS\n",
		"the stepper's term":    ":trace --summary --max-steps 0 9 9 9 f x\n",
		"the reader":            "R^9999999 x\n",
		"lambdas":               ":convert --to lambda (1000000000)\n",
		"work that is given up": strings.Repeat(":terms --timeout 1ms --random 1 2000000\n", 30),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cmd := command(t, "", "skiff", "--max-memory", fmt.Sprint(limitKB, "K"))
			in, _ := cmd.StdinPipe()
			out, _ := cmd.StdoutPipe()
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			io.WriteString(in, script+"the_end\n")
			for answers := bufio.NewReader(out); ; {
				if line, err := answers.ReadString('\n'); err != nil {
					t.Fatal(err)
				} else if line == "the_end\n" {
					break
				}
			}
			status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
			if err != nil {
				t.Fatal(err)
			}
			if peak, _ := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1])); peak > limitKB {
				t.Errorf("the peak was %d KB", peak)
			}
			in.Close()
			cmd.Wait()
			expect(t, "exit", cmd.ProcessState.ExitCode(), 3)
		})
	}
}
