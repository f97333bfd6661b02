import type { PayloadFields } from "../../../doctor/profile.js";
import type { ClaudeCodeEventName } from "../host/events.js";

const TOOL = "tool_name tool_input tool_use_id mcp_server";
const STOP = "stop_hook_active last_assistant_message background_tasks session_crons";
const CACHE = "context_tokens estimated_cache_write_usd";
const SWITCH = `from_model to_model requested_model source prompt_cache_warm cache_ttl pricing ${CACHE}`;
const TEAM = "teammate_name team_name";
const TASK = `task_id task_subject task_description ${TEAM}`;
const ELICITATION = "mcp_server_name mode elicitation_id";
const CHANGE = "filePath structuredPatch originalFile userModified gitDiff";
const SHELL = "command description timeout run_in_background dangerouslyDisableSandbox";

const byEvent: Record<ClaudeCodeEventName, string> = {
  PreToolUse: TOOL,
  PermissionRequest: "tool_name tool_input mcp_server permission_suggestions",
  PermissionDenied: `${TOOL} reason`,
  PostToolUse: `${TOOL} tool_response duration_ms`,
  PostToolUseFailure: `${TOOL} error is_interrupt duration_ms`,
  PostToolBatch: "tool_calls",
  PreSkillShellCommand: `${TOOL} command_name command_source invoked_by`,
  UserPromptSubmit: "prompt source session_title attachments",
  UserPromptExpansion: "expansion_type command_name command_args command_source prompt",
  Stop: STOP,
  SubagentStop: `${STOP} agent_transcript_path`,
  SubagentStart: "",
  StopFailure: "error error_details last_assistant_message",
  Interrupt: "source reason via",
  SessionStart: `source session_title seconds_since_last_response prompt_cache_likely_expired ${CACHE}`,
  Setup: "trigger",
  SessionEnd: "reason",
  PreCompact: "trigger custom_instructions",
  PostCompact: "trigger compact_summary",
  PreModelSwitch: SWITCH,
  PostModelSwitch: SWITCH,
  TaskCreated: TASK,
  TaskCompleted: TASK,
  TeammateIdle: TEAM,
  Elicitation: `${ELICITATION} message url requested_schema`,
  ElicitationResult: `${ELICITATION} action content`,
  ConfigChange: "source file_path",
  WorktreeCreate: "name",
  WorktreeRemove: "worktree_path",
  InstructionsLoaded: "file_path memory_type load_reason globs trigger_file_path parent_file_path",
  CwdChanged: "old_cwd new_cwd",
  FileChanged: "file_path event",
  DirectoryAdded: "directory source",
  MessageDisplay: "turn_id message_id index final delta",
  Notification: "message title notification_type",
};

const FAILURES = "A call that fails raises PostToolUseFailure instead: hook that, and read error.";

export const payload: PayloadFields = {
  common:
    "session_id prompt_id transcript_path cwd hook_event_name model permission_mode effort context_window agent_id agent_type",
  byEvent,
  absolutePath: "tool_input.file_path",
  inputs: {
    Bash: SHELL,
    PowerShell: SHELL,
    Read: "file_path offset limit pages",
    Write: "file_path content",
    Edit: "file_path old_string new_string replace_all",
    MultiEdit: "file_path edits",
    NotebookEdit: "notebook_path cell_id new_source cell_type edit_mode",
    Glob: "pattern path",
    WebFetch: "url prompt",
    WebSearch: "query allowed_domains blocked_domains",
    Skill: "skill args",
    TodoWrite: "todos",
  },
  results: {
    Bash: "stdout stderr interrupted isImage noOutputExpected backgroundTaskId returnCodeInterpretation persistedOutputPath",
    Read: "type file",
    Write: `${CHANGE} type content`,
    Edit: `${CHANGE} oldString newString replaceAll`,
    MultiEdit: `${CHANGE} edits`,
  },
  cures: { exit_code: FAILURES, exitCode: FAILURES, is_error: FAILURES, success: FAILURES },
};
