"""Jenkinsfiles."""

import pytest

from tests.ci.checkouts import WORKFLOW, labels, outcome, scanned, workflow

DECLARATIVE = """
    def check(name, folder = 'tests') {
      dir(folder) { timeout(time: 5) { sh "pytest ${name}" } }
    }
    pipeline {
      agent none
      environment { LETTER = 'a' }
      stages {
        stage('Host') {
          agent { label 'cpu' }
          steps { check("test_${env.LETTER}.py") }
        }
        stage('Device') {
          agent { docker { image 'acme'
                           label 'linux && (t4-1gpu || l4-2gpu) && !old' } }
          stages {
            stage('Now') { steps { check 'test_g.py', 'tests/gpu' } }
            stage('Retired') {
              steps { check('test_b.py') }
              when { WHEN }
            }
          }
        }
      }
    }
"""


def jenkins(tmp_path, text):
    return scanned(tmp_path, {"Jenkinsfile": text, WORKFLOW: workflow("pytest other")})


def test_stages_run_on_their_agents(tmp_path):
    found = jenkins(tmp_path, DECLARATIVE.replace("WHEN", "expression { false }"))
    assert [(job.name, job.label.text, *found.selected_by([job])) for job in found.jobs[1:]] == [
        ("Host", "cpu", "tests/test_a.py"),
        ("Device", "linux, t4-1gpu", "tests/gpu/test_g.py"),
        ("Device", "linux, l4-2gpu", "tests/gpu/test_g.py"),
    ]


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ("expression { false }", "ago"),
        ("allOf { branch 'main'; expression { return false } }", "ago"),
        ("triggeredBy 'IssueCommentCause'", "ago"),
        ("triggeredBy 'TimerTrigger'", "abgo"),
        ("not { triggeredBy 'IssueCommentCause' }", "abgo"),
        ("anyOf { branch 'main'; expression { false } }", "abgo"),
        ("expression { params.ALL == false }", "abgo"),
    ],
)
def test_which_stages_count(tmp_path, when, expected):
    assert outcome(jenkins(tmp_path, DECLARATIVE.replace("WHEN", when))) == expected


def test_a_matrix(tmp_path):
    text = """
        matrix {
          axes { axis { name 'KIND'
                        values 'a', 'b' } }
          agent { label "pool-${KIND}" }
          stages { stage('Unit') { steps { sh 'pytest tests/test_$KIND.py' } } }
        }
    """
    found = jenkins(tmp_path, text)
    assert (outcome(found), labels(found)) == ("abo", ["pool-a", "pool-b", "ubuntu-latest"])


def test_a_closure_that_a_function_starts_on_a_node(tmp_path):
    text = "void on(String pool, body) { node(pool) { body('gpu') } }\non('big') { part -> sh \"pytest tests/$part\" }"
    found = jenkins(tmp_path, text)
    assert (outcome(found), labels(found)) == ("go", ["big", "ubuntu-latest"])


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ('sh """\n  cd tests\n  pytest gpu -n \\$CORES\n"""', "go"),
        ("sh(label: 'x', script: 'pytest tests/test_a.py')\n// sh 'pytest tests'\n/* sh 'pytest' */", "ao"),
        ("sh 'pytest ' +\n 'tests/gpu'", "go"),
        ("bat 'pytest tests\\\\gpu'", "go"),
        ("if (x ==~ /[{']/) sh 'pytest tests/gpu' else { sh 'pytest tests/test_a.py' }", "ago"),
        ("try { make() } catch (e) { sh 'pytest tests/gpu' } finally { sh 'pytest tests/test_a.py' }", "ago"),
        ("switch (x) { case 'one': sh 'pytest tests/gpu'; break\n default:\n sh 'pytest tests/test_a.py' }", "ago"),
        ("def n = 'a'\nif (x) { n = 'b' }\nsh \"pytest tests/test_${n}.py\"", "abo"),
        ("sh \"pytest tests/test_${x ? 'a' : 'b'}.py\"", "abo"),
        ("for (n in ['a', 'b']) { sh \"pytest tests/test_${n}.py\" }", "abo"),
        ("def all = [:]\n['a', 'b'].each { n -> all[n] = { sh \"pytest tests/test_${n}.py\" } }\nparallel all", "abo"),
        ("def go(Map m) { sh \"pytest ${m.paths.join(' ')}\" }\ngo(paths: ['tests/gpu', 'tests/test_a.py'])", "ago"),
        ("def pick() { if (x) { return 'a' }\n 'b' }\nsh \"pytest tests/test_${pick()}.py\"", "abo"),
        ("withEnv(['PART=gpu']) { sh 'pytest tests/$PART' }", "go"),
        ("env.PART = 'gpu'\nsh 'pytest tests/$PART'", "go"),
        ("def old() { sh 'pytest tests' }\nsh 'pytest tests/gpu'", "go"),
        ("def unit() { sh 'pytest tests/gpu' }\nreturn this", "go"),
        ("def again() { sh 'pytest tests/gpu'; again() }\nagain()", "go"),
        ("def asked = currentBuild.getBuildCauses('UserIdCause')\nif (asked) { sh 'pytest tests' }", "o"),
    ],
)
def test_groovy_that_is_followed(tmp_path, steps, expected):
    assert outcome(jenkins(tmp_path, steps)) == expected


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ('sh "pytest ${folder}"', "o?abg"),
        ("if (quick) { env.SUITE = 'tests/gpu' }\nsh 'pytest $SUITE'", "go?ab"),
        ("sh 'pytest tests/gpu'\nsh command", "go?ab"),
        ("library 'shared'\nsh 'pytest tests/gpu'", "go?ab"),
        ("@Library('shared') _\nsh 'pytest tests/gpu'", "go?ab"),
        ("sh 'pytest tests/gpu'\nrunUnitTests()", "go?ab"),
        ("sh 'pytest tests/gpu'\ninContainer command: 'pytest tests/test_a.py'", "go?a"),
        ("sh 'pytest tests/gpu'\nsubmit(['tests/test_b.py'])", "go?b"),
        ("def files = ['tests/gpu']\nfiles << pick()\nfiles.each { sh \"pytest $it\" }", "go?ab"),
        ("def files = ['tests/gpu']\nfiles.add(pick())\nsh \"pytest ${files.join(' ')}\"", "o?abg"),
        ("sh \"pytest tests/gpu ${all.collect { it.name }.join(' ')}\"", "go?ab"),
        ("sh 'pytest tests/gpu'\nnode {", "o?abg"),
        ("sh 'pytest tests/gpu", "o?abg"),
        ("def a = ['-q']\n" + "def a = a + a\n" * 60 + "sh \"pytest ${a.join(' ')}\"", "o?abg"),
        ("sh 'pytest tests/gpu'\n" + "(" * 5000, "o?abg"),
    ],
    ids=lambda value: value[:60],
)
def test_what_is_not_understood_is_unknown(tmp_path, steps, expected):
    assert outcome(jenkins(tmp_path, steps)) == expected
