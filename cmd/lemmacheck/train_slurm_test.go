package main

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// awkward would break, or run a command in, any script that failed to quote it.
const awkward = "it's \"a\" $(touch ran) `touch ran` $HOME; %j \\\n#SBATCH --hold"

// slurmJob writes the script for an experiment whose file and folder have awkward names.
// It returns the script's path, the run folder, and the result on one machine.
func slurmJob(t *testing.T, overrides ...string) (script, out, want string) {
	dir := t.TempDir()
	t.Chdir(dir)
	mustWrite(t, awkward+".toml", `data = { name = "fashion-pair", n = 20, test = 50 }
model.name = "logistic"
optimizer = { batch = 5, eta = 0.1, alpha = 1 }
run = { steps = 50, runs = 3 }`)
	args := append([]string{"train", awkward + ".toml", "--seed=7", `--set=optimizer.noise=['gaussian', "binomial(2)"]`}, overrides...)
	code, text := runWithInput(t, "", append(slices.Clip(args), "--slurm", "--tasks=3", "--out", awkward, "--data", awkward)...)
	if code != exitOK {
		t.Fatal(text)
	}
	script = filepath.Join(dir, "job.sh")
	mustWrite(t, script, text)
	return script, filepath.Join(dir, awkward), resultOf(t, args...)
}

// standIn is an sbatch that keeps its arguments and its input.
const standIn = `#!/bin/bash
printf '%s\n' "$*" >> "$(dirname "$0")/calls"
if [ "$1" = --parsable ]; then echo '42;cluster'; else cat > "$(dirname "$0")/merge.sh"; fi
`

func TestSlurmScriptTrainsAndMerges(t *testing.T) {
	needBash(t)
	script, out, want := slurmJob(t)
	bin := t.TempDir()
	mustWrite(t, filepath.Join(bin, "sbatch"), standIn)
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	bash := func(environment string, args ...string) {
		t.Helper()
		cmd := process(t, "bash", args...)
		cmd.Env = append(cmd.Env, strings.Fields(environment)...)
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s %q: %v: %s", environment, args, err, output)
		}
	}

	bash("SLURM_ARRAY_TASK_ID=", script, "--array=0-2%1", "-a", "0-2", "-a0-2", "--arr", "0-2", "--time=5", "--dependency=afterany:7", "-d7")
	bash("SLURM_ARRAY_TASK_ID=0", script, "merge-submitted")
	// As if the file had been given to sbatch, and its first task requeued.
	for _, task := range []string{"2", "0", "1", "0 SLURM_RESTART_COUNT=1"} {
		bash("SLURM_ARRAY_JOB_ID=43 SLURM_JOB_PARTITION=short SLURM_JOB_ACCOUNT= SLURM_ARRAY_TASK_ID="+task, script)
	}
	const merge = "--job-name=lemmacheck-merge --dependency=afterok:%d --kill-on-invalid-dep=yes %s\n"
	wantCalls := "--parsable --array=0-2%1 -a 0-2 -a0-2 --arr 0-2 --time=5 --dependency=afterany:7 -d7 " + script + " merge-submitted\n" + fmt.Sprintf(merge, 42, "--time=5") + fmt.Sprintf(merge, 43, "--partition=short")
	if calls := string(mustRead(t, bin, "calls")); calls != wantCalls {
		t.Errorf("sbatch was called with\n%swant\n%s", calls, wantCalls)
	}

	bash("", filepath.Join(bin, "merge.sh"))
	if untimed(t, mustRead(t, out, "train.json")) != want {
		t.Error("the merged result is not that of one machine")
	}
	if _, err := os.Stat("ran"); err == nil {
		t.Error("a name was run as a command")
	}
}

const slurmConfiguration = `ClusterName=test
SlurmctldHost=HOST(127.0.0.1)
SlurmctldPort=%d
SlurmdPort=%d
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=USER
SlurmdUser=USER
AuthInfo=socket=DIR/munge.socket
StateSaveLocation=DIR/state
SlurmdSpoolDir=DIR/spool
SlurmctldPidFile=DIR/slurmctld.pid
SlurmdPidFile=DIR/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=HOST NodeAddr=127.0.0.1 CPUs=2
PartitionName=only Nodes=HOST Default=YES State=UP
`

// startSlurm runs a cluster of one node on loopback, with its own key, ports and folder.
func startSlurm(t *testing.T) {
	dir := t.TempDir()
	host, _ := os.Hostname()
	me, err := user.Current()
	if addresses, _ := net.LookupIP(host); err != nil || len(addresses) == 0 || !addresses[0].IsLoopback() {
		t.Skip("Slurm listens on the address of the host's name, and here that is not loopback")
	}
	freePort := func() int {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer listener.Close()
		return listener.Addr().(*net.TCPAddr).Port
	}
	host, _, _ = strings.Cut(host, ".")
	configuration := fmt.Sprintf(slurmConfiguration, freePort(), freePort())
	mustWrite(t, dir+"/slurm.conf", strings.NewReplacer("HOST", host, "USER", me.Username, "DIR", dir).Replace(configuration))
	mustWrite(t, dir+"/munge.key", rand.Text()+rand.Text())
	t.Setenv("SLURM_CONF", dir+"/slurm.conf")

	start := func(program string, args ...string) {
		daemon := process(t, program, args...)
		daemon.Stderr, daemon.WaitDelay = t.Output(), 10*time.Second
		daemon.Cancel = func() error { return daemon.Process.Signal(syscall.SIGTERM) }
		if err := daemon.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = daemon.Wait() }) // it is stopped with the test's context
	}
	// Without --force, munged refuses a socket in a folder that other users cannot enter.
	start("munged", "--foreground", "--force", "--key-file="+dir+"/munge.key", "--socket="+dir+"/munge.socket",
		"--pid-file="+dir+"/munge.pid", "--seed-file="+dir+"/munge.seed")
	waitFor(t, "munged", func() bool { _, err := os.Stat(dir + "/munge.socket"); return err == nil })
	start("slurmctld", "-D")
	start("slurmd", "-D")
	waitFor(t, "the node", func() bool {
		state, _ := process(t, "sinfo", "--noheader", "--format=%t").Output()
		return string(state) == "idle\n"
	})
}

func waitFor(t *testing.T, what string, ready func() bool) {
	t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !ready(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func TestOnARealSlurm(t *testing.T) {
	if os.Getenv("LEMMACHECK_TEST_SLURM") == "" {
		t.Skip("set LEMMACHECK_TEST_SLURM=1 to run it, as root, with Debian's slurm-wlm and munge")
	}
	startSlurm(t)
	slurm := func(t *testing.T, program string, args ...string) string {
		t.Helper()
		output, err := process(t, program, args...).CombinedOutput()
		if err != nil {
			t.Fatalf("%s %q: %v: %s", program, args, err, output)
		}
		return strings.TrimSpace(string(output))
	}
	finish := func(t *testing.T, out, want string) {
		waitFor(t, "the queue to empty", func() bool { return slurm(t, "squeue", "--noheader") == "" })
		if untimed(t, mustRead(t, out, "train.json")) != want {
			t.Error("the merged result is not that of one machine")
		}
	}

	t.Run("bash", func(t *testing.T) {
		script, out, want := slurmJob(t)
		slurm(t, "bash", script, "--time=10")
		finish(t, out, want)
	})
	t.Run("sbatch and a requeue", func(t *testing.T) {
		script, out, want := slurmJob(t, "--set=run.steps=150000")
		array := slurm(t, "sbatch", "--parsable", script)
		waitFor(t, "the first task", func() bool {
			_, err := os.Stat(filepath.Join(out, "runs-0-of-3", "000-000000.rows"))
			return err == nil
		})
		slurm(t, "scontrol", "requeue", array+"_0")
		// Slurm holds a requeued job back for two minutes, unless it is told otherwise.
		waitFor(t, "the requeue", func() bool {
			return slurm(t, "squeue", "--noheader", "--jobs="+array+"_0", "--format=%t") == "PD"
		})
		slurm(t, "scontrol", "update", "JobId="+array+"_0", "StartTime=now")
		finish(t, out, want)
		if log := string(mustRead(t, "slurm-"+array+"_0.out")); !strings.Contains(log, "Resuming in") || strings.Count(log, "Submitted batch job") != 1 {
			t.Errorf("the requeued task did not resume, or submitted the merge twice:\n%s", log)
		}
	})
}
