/* Ferral's own extensions. Made by `make headers`. */

#ifndef AL_FERRAL_H
#define AL_FERRAL_H

#include "alext.h"

#ifdef __cplusplus
extern "C" {
#endif

#define AL_FERRAL_files 1
#define AL_LOAD_FERRAL 0xFE20
#define AL_STREAM_FERRAL 0xFE21

#define AL_FERRAL_push_streams 1
#define AL_PUSH_ROOM_FERRAL 0xFE30
#define AL_PUSH_BUFFERED_FERRAL 0xFE31
#define AL_PUSH_UNDERRUNS_FERRAL 0xFE32
#define AL_PUSH_REFUSED_FERRAL 0xFE33
#define AL_PUSH_SAFE_FILL_FERRAL 0xFE34
#define AL_PUSH_HEARD_FERRAL 0xFE35
#define AL_PUSH_TARGET_FERRAL 0xFE36
#define AL_PUSH_DROPPED_FERRAL 0xFE37

#define AL_FERRAL_scheduling 1
#define AL_RAMP_LINEAR_FERRAL 0xFE40
#define AL_RAMP_EXPONENTIAL_FERRAL 0xFE41
#define AL_RAMP_EQUAL_POWER_FERRAL 0xFE42

#define ALC_FERRAL_device_state 1
#define ALC_DEVICE_STATE_FERRAL 0xFE48
#define ALC_RUNNING_FERRAL 0xFE49
#define ALC_SUSPENDED_FERRAL 0xFE4A
#define ALC_DISCONNECTED_FERRAL 0xFE4B
#define ALC_BASE_LATENCY_FERRAL 0xFE4C
#define ALC_OUTPUT_LATENCY_FERRAL 0xFE4D
#define AL_EVENT_TYPE_DEVICE_STATE_FERRAL 0xFE4E

#define AL_FERRAL_voices 1
#define AL_VOICE_BUDGET_FERRAL 0xFE50
#define AL_PRIORITY_FERRAL 0xFE51
#define AL_VIRTUAL_FERRAL 0xFE52
#define AL_GROUP_FERRAL 0xFE53
#define AL_GROUP_PAUSED_FERRAL 0xFE54

#define ALC_FERRAL_meters 1
#define ALC_MIXER_LOAD_FERRAL 0xFE60
#define ALC_UNDERRUNS_FERRAL 0xFE61
#define ALC_REAL_VOICES_FERRAL 0xFE62
#define ALC_VIRTUAL_VOICES_FERRAL 0xFE63
#define ALC_PEAK_LEVEL_FERRAL 0xFE64
#define ALC_LIMITER_REDUCTION_FERRAL 0xFE65
#define ALC_TAP_CHANNELS_FERRAL 0xFE66
#define ALC_TAP_FRAMES_FERRAL 0xFE67
#define ALC_TAP_DROPPED_FERRAL 0xFE68

#define ALC_FERRAL_info 1
#define ALC_VECTOR_LEVEL_FERRAL 0xFE70
#define ALC_SETTINGS_FERRAL 0xFE71
#define ALC_IGNORED_SETTINGS_FERRAL 0xFE72
#define ALC_BUFFER_FORMATS_FERRAL 0xFE73

#define AL_FERRAL_geometry 1
#define AL_ABSORPTION_FERRAL 0xFE80
#define AL_TRANSMISSION_FERRAL 0xFE81
#define AL_TRANSFORM_FERRAL 0xFE82
#define AL_USE_GEOMETRY_FERRAL 0xFE83
#define AL_HEARD_POSITION_FERRAL 0xFE84
#define AL_HEARD_GAIN_FERRAL 0xFE85
#define AL_ROOM_GAIN_FERRAL 0xFE86
#define AL_ROOM_DECAY_FERRAL 0xFE87

/* The standard materials, as initializers of three floats: for 250 Hz, 1 kHz and 4 kHz. */
#define AL_PLASTER_ABSORPTION_FERRAL {0.2f, 0.14f, 0.13f}
#define AL_PLASTER_TRANSMISSION_FERRAL {0.12f, 0.04f, 0.02f}
#define AL_CONCRETE_ABSORPTION_FERRAL {0.02f, 0.06f, 0.1f}
#define AL_CONCRETE_TRANSMISSION_FERRAL {0.025f, 0.008f, 0.003f}
#define AL_BRICK_ABSORPTION_FERRAL {0.03f, 0.04f, 0.07f}
#define AL_BRICK_TRANSMISSION_FERRAL {0.04f, 0.012f, 0.005f}
#define AL_WOOD_ABSORPTION_FERRAL {0.11f, 0.07f, 0.07f}
#define AL_WOOD_TRANSMISSION_FERRAL {0.3f, 0.15f, 0.07f}
#define AL_GLASS_ABSORPTION_FERRAL {0.25f, 0.12f, 0.04f}
#define AL_GLASS_TRANSMISSION_FERRAL {0.35f, 0.15f, 0.12f}
#define AL_METAL_ABSORPTION_FERRAL {0.1f, 0.1f, 0.02f}
#define AL_METAL_TRANSMISSION_FERRAL {0.15f, 0.05f, 0.02f}
#define AL_CARPET_ABSORPTION_FERRAL {0.06f, 0.37f, 0.65f}
#define AL_CARPET_TRANSMISSION_FERRAL {0.025f, 0.008f, 0.003f}
#define AL_EARTH_ABSORPTION_FERRAL {0.25f, 0.55f, 0.6f}
#define AL_EARTH_TRANSMISSION_FERRAL {0.01f, 0.003f, 0.001f}
#define AL_FOLIAGE_ABSORPTION_FERRAL {0.06f, 0.17f, 0.31f}
#define AL_FOLIAGE_TRANSMISSION_FERRAL {0.9f, 0.8f, 0.55f}

typedef void (AL_APIENTRY *LPALBUFFERFILEFERRAL)(ALuint buffer, const ALchar *path, ALenum mode);
typedef void (AL_APIENTRY *LPALBUFFERFILEDIRECTFERRAL)(ALCcontext *context, ALuint buffer, const ALchar *path, ALenum mode);
typedef void (AL_APIENTRY *LPALBUFFERFILERANGEFERRAL)(ALuint buffer, const ALchar *path, ALint64SOFT offset, ALint64SOFT size, ALenum mode);
typedef void (AL_APIENTRY *LPALBUFFERFILERANGEDIRECTFERRAL)(ALCcontext *context, ALuint buffer, const ALchar *path, ALint64SOFT offset, ALint64SOFT size, ALenum mode);
typedef void (AL_APIENTRY *LPALBUFFERFILEDATAFERRAL)(ALuint buffer, const ALvoid *data, ALsizei size, ALenum mode);
typedef void (AL_APIENTRY *LPALBUFFERFILEDATADIRECTFERRAL)(ALCcontext *context, ALuint buffer, const ALvoid *data, ALsizei size, ALenum mode);
typedef const ALchar *(AL_APIENTRY *LPALGETFILEERRORFERRAL)(void);
typedef void (AL_APIENTRY *LPALGENMESHESFERRAL)(ALsizei n, ALuint *meshes);
typedef void (AL_APIENTRY *LPALGENMESHESDIRECTFERRAL)(ALCcontext *context, ALsizei n, ALuint *meshes);
typedef void (AL_APIENTRY *LPALDELETEMESHESFERRAL)(ALsizei n, const ALuint *meshes);
typedef void (AL_APIENTRY *LPALDELETEMESHESDIRECTFERRAL)(ALCcontext *context, ALsizei n, const ALuint *meshes);
typedef ALboolean (AL_APIENTRY *LPALISMESHFERRAL)(ALuint mesh);
typedef ALboolean (AL_APIENTRY *LPALISMESHDIRECTFERRAL)(ALCcontext *context, ALuint mesh);
typedef void (AL_APIENTRY *LPALMESHTRIANGLESFERRAL)(ALuint mesh, const ALfloat *vertices, ALsizei vertex_count, const ALuint *indices, ALsizei triangle_count);
typedef void (AL_APIENTRY *LPALMESHTRIANGLESDIRECTFERRAL)(ALCcontext *context, ALuint mesh, const ALfloat *vertices, ALsizei vertex_count, const ALuint *indices, ALsizei triangle_count);
typedef void (AL_APIENTRY *LPALMESHBOXESFERRAL)(ALuint mesh, const ALfloat *corners, ALsizei box_count);
typedef void (AL_APIENTRY *LPALMESHBOXESDIRECTFERRAL)(ALCcontext *context, ALuint mesh, const ALfloat *corners, ALsizei box_count);
typedef void (AL_APIENTRY *LPALMESHFVFERRAL)(ALuint mesh, ALenum param, const ALfloat *values);
typedef void (AL_APIENTRY *LPALMESHFVDIRECTFERRAL)(ALCcontext *context, ALuint mesh, ALenum param, const ALfloat *values);
typedef void (AL_APIENTRY *LPALGETMESHFVFERRAL)(ALuint mesh, ALenum param, ALfloat *values);
typedef void (AL_APIENTRY *LPALGETMESHFVDIRECTFERRAL)(ALCcontext *context, ALuint mesh, ALenum param, ALfloat *values);
typedef ALsizei (AL_APIENTRY *LPALGETSOURCEPATHFERRAL)(ALuint source, ALsizei room, ALfloat *points);
typedef ALsizei (AL_APIENTRY *LPALGETSOURCEPATHDIRECTFERRAL)(ALCcontext *context, ALuint source, ALsizei room, ALfloat *points);
typedef ALCdouble (ALC_APIENTRY *LPALCGETMETERFERRAL)(ALCdevice *device, ALCenum meter);
typedef ALCboolean (ALC_APIENTRY *LPALCTAPFERRAL)(ALCdevice *device, ALCsizei frames);
typedef ALCsizei (ALC_APIENTRY *LPALCREADTAPFERRAL)(ALCdevice *device, ALCfloat *samples, ALCsizei frames);
typedef void (AL_APIENTRY *LPALBUFFERPUSHSTREAMFERRAL)(ALuint buffer, ALenum format, ALsizei rate, ALsizei frames);
typedef void (AL_APIENTRY *LPALBUFFERPUSHSTREAMDIRECTFERRAL)(ALCcontext *context, ALuint buffer, ALenum format, ALsizei rate, ALsizei frames);
typedef ALsizei (AL_APIENTRY *LPALPUSHFRAMESFERRAL)(ALuint buffer, const ALvoid *data, ALsizei frames);
typedef ALsizei (AL_APIENTRY *LPALPUSHFRAMESDIRECTFERRAL)(ALCcontext *context, ALuint buffer, const ALvoid *data, ALsizei frames);
typedef ALsizei (AL_APIENTRY *LPALPUSHPLANESFERRAL)(ALuint buffer, const ALvoid *const *planes, ALsizei frames);
typedef ALsizei (AL_APIENTRY *LPALPUSHPLANESDIRECTFERRAL)(ALCcontext *context, ALuint buffer, const ALvoid *const *planes, ALsizei frames);
typedef void (AL_APIENTRY *LPALENDPUSHSTREAMFERRAL)(ALuint buffer);
typedef void (AL_APIENTRY *LPALENDPUSHSTREAMDIRECTFERRAL)(ALCcontext *context, ALuint buffer);
typedef void (AL_APIENTRY *LPALCLEARPUSHSTREAMFERRAL)(ALuint buffer);
typedef void (AL_APIENTRY *LPALCLEARPUSHSTREAMDIRECTFERRAL)(ALCcontext *context, ALuint buffer);
typedef void (AL_APIENTRY *LPALPUSHSTREAMTARGETFERRAL)(ALuint buffer, ALsizei frames);
typedef void (AL_APIENTRY *LPALPUSHSTREAMTARGETDIRECTFERRAL)(ALCcontext *context, ALuint buffer, ALsizei frames);
typedef ALint64SOFT (AL_APIENTRY *LPALGETPUSHSTREAMFERRAL)(ALuint buffer, ALenum param);
typedef ALint64SOFT (AL_APIENTRY *LPALGETPUSHSTREAMDIRECTFERRAL)(ALCcontext *context, ALuint buffer, ALenum param);
typedef void (AL_APIENTRY *LPALSOURCESTOPATTIMEFERRAL)(ALuint source, ALint64SOFT time);
typedef void (AL_APIENTRY *LPALSOURCESTOPATTIMEDIRECTFERRAL)(ALCcontext *context, ALuint source, ALint64SOFT time);
typedef void (AL_APIENTRY *LPALSOURCESTOPATTIMEVFERRAL)(ALsizei n, const ALuint *sources, ALint64SOFT time);
typedef void (AL_APIENTRY *LPALSOURCESTOPATTIMEVDIRECTFERRAL)(ALCcontext *context, ALsizei n, const ALuint *sources, ALint64SOFT time);
typedef void (AL_APIENTRY *LPALSOURCERAMPFERRAL)(ALuint source, ALenum param, ALenum curve, ALfloat target, ALint64SOFT start, ALint64SOFT end);
typedef void (AL_APIENTRY *LPALSOURCERAMPDIRECTFERRAL)(ALCcontext *context, ALuint source, ALenum param, ALenum curve, ALfloat target, ALint64SOFT start, ALint64SOFT end);
typedef void (AL_APIENTRY *LPALSOURCERAMPVFERRAL)(ALsizei n, const ALuint *sources, ALenum param, ALenum curve, const ALfloat *targets, ALint64SOFT start, ALint64SOFT end);
typedef void (AL_APIENTRY *LPALSOURCERAMPVDIRECTFERRAL)(ALCcontext *context, ALsizei n, const ALuint *sources, ALenum param, ALenum curve, const ALfloat *targets, ALint64SOFT start, ALint64SOFT end);
typedef void (AL_APIENTRY *LPALGROUPRAMPFERRAL)(ALuint group, ALenum param, ALenum curve, ALfloat target, ALint64SOFT start, ALint64SOFT end);
typedef void (AL_APIENTRY *LPALGROUPRAMPDIRECTFERRAL)(ALCcontext *context, ALuint group, ALenum param, ALenum curve, ALfloat target, ALint64SOFT start, ALint64SOFT end);
typedef void (AL_APIENTRY *LPALGENGROUPSFERRAL)(ALsizei n, ALuint *groups);
typedef void (AL_APIENTRY *LPALGENGROUPSDIRECTFERRAL)(ALCcontext *context, ALsizei n, ALuint *groups);
typedef void (AL_APIENTRY *LPALDELETEGROUPSFERRAL)(ALsizei n, const ALuint *groups);
typedef void (AL_APIENTRY *LPALDELETEGROUPSDIRECTFERRAL)(ALCcontext *context, ALsizei n, const ALuint *groups);
typedef ALboolean (AL_APIENTRY *LPALISGROUPFERRAL)(ALuint group);
typedef ALboolean (AL_APIENTRY *LPALISGROUPDIRECTFERRAL)(ALCcontext *context, ALuint group);
typedef void (AL_APIENTRY *LPALVOICEBUDGETFERRAL)(ALsizei voices);
typedef void (AL_APIENTRY *LPALVOICEBUDGETDIRECTFERRAL)(ALCcontext *context, ALsizei voices);
typedef void (AL_APIENTRY *LPALGROUPFFERRAL)(ALuint group, ALenum param, ALfloat value);
typedef void (AL_APIENTRY *LPALGROUPFDIRECTFERRAL)(ALCcontext *context, ALuint group, ALenum param, ALfloat value);
typedef void (AL_APIENTRY *LPALGROUPIFERRAL)(ALuint group, ALenum param, ALint value);
typedef void (AL_APIENTRY *LPALGROUPIDIRECTFERRAL)(ALCcontext *context, ALuint group, ALenum param, ALint value);
typedef void (AL_APIENTRY *LPALGETGROUPFFERRAL)(ALuint group, ALenum param, ALfloat *value);
typedef void (AL_APIENTRY *LPALGETGROUPFDIRECTFERRAL)(ALCcontext *context, ALuint group, ALenum param, ALfloat *value);
typedef void (AL_APIENTRY *LPALGETGROUPIFERRAL)(ALuint group, ALenum param, ALint *value);
typedef void (AL_APIENTRY *LPALGETGROUPIDIRECTFERRAL)(ALCcontext *context, ALuint group, ALenum param, ALint *value);
typedef void (AL_APIENTRY *LPALGROUPSTOPFERRAL)(ALuint group);
typedef void (AL_APIENTRY *LPALGROUPSTOPDIRECTFERRAL)(ALCcontext *context, ALuint group);
typedef void (AL_APIENTRY *LPALGROUPDUCKFERRAL)(ALuint group, ALuint by, ALfloat gain, ALfloat attack, ALfloat release);
typedef void (AL_APIENTRY *LPALGROUPDUCKDIRECTFERRAL)(ALCcontext *context, ALuint group, ALuint by, ALfloat gain, ALfloat attack, ALfloat release);
typedef void (AL_APIENTRY *LPALFIREANDFORGETFERRAL)(ALuint buffer, ALuint like, const ALfloat *position, ALfloat gain, ALfloat pitch);
typedef void (AL_APIENTRY *LPALFIREANDFORGETDIRECTFERRAL)(ALCcontext *context, ALuint buffer, ALuint like, const ALfloat *position, ALfloat gain, ALfloat pitch);
typedef void (AL_APIENTRY *LPALFIREANDFORGETATTIMEFERRAL)(ALuint buffer, ALuint like, const ALfloat *position, ALfloat gain, ALfloat pitch, ALint64SOFT time);
typedef void (AL_APIENTRY *LPALFIREANDFORGETATTIMEDIRECTFERRAL)(ALCcontext *context, ALuint buffer, ALuint like, const ALfloat *position, ALfloat gain, ALfloat pitch, ALint64SOFT time);
typedef void (AL_APIENTRY *LPALEFFECTPRESETFERRAL)(ALuint effect, const ALchar *name);
typedef void (AL_APIENTRY *LPALEFFECTPRESETDIRECTFERRAL)(ALCcontext *context, ALuint effect, const ALchar *name);

#ifndef AL_NO_PROTOTYPES
AL_API void AL_APIENTRY alBufferFileDataDirectFERRAL(ALCcontext *context, ALuint buffer, const ALvoid *data, ALsizei size, ALenum mode) AL_API_NOEXCEPT;
/* Like `alBufferFileFERRAL`, with a copy of a file's `size` bytes. */
AL_API void AL_APIENTRY alBufferFileDataFERRAL(ALuint buffer, const ALvoid *data, ALsizei size, ALenum mode) AL_API_NOEXCEPT;
AL_API void AL_APIENTRY alBufferFileDirectFERRAL(ALCcontext *context, ALuint buffer, const ALchar *path, ALenum mode) AL_API_NOEXCEPT;
/* Gives a buffer the WAV, Ogg, FLAC or MP3 file at `path`. `mode` is `AL_LOAD_FERRAL` or `AL_STREAM_FERRAL`. */
AL_API void AL_APIENTRY alBufferFileFERRAL(ALuint buffer, const ALchar *path, ALenum mode) AL_API_NOEXCEPT;
AL_API void AL_APIENTRY alBufferFileRangeDirectFERRAL(ALCcontext *context, ALuint buffer, const ALchar *path, ALint64SOFT offset, ALint64SOFT size, ALenum mode) AL_API_NOEXCEPT;
/* Like `alBufferFileFERRAL`, for the sound that is `size` bytes of a pack file from `offset` on. */
AL_API void AL_APIENTRY alBufferFileRangeFERRAL(ALuint buffer, const ALchar *path, ALint64SOFT offset, ALint64SOFT size, ALenum mode) AL_API_NOEXCEPT;
AL_API void AL_APIENTRY alBufferPushStreamDirectFERRAL(ALCcontext *context, ALuint buffer, ALenum format, ALsizei rate, ALsizei frames) AL_API_NOEXCEPT;
/* Makes a buffer an empty push stream with room for `frames`. */
AL_API void AL_APIENTRY alBufferPushStreamFERRAL(ALuint buffer, ALenum format, ALsizei rate, ALsizei frames) AL_API_NOEXCEPT;
AL_API void AL_APIENTRY alClearPushStreamDirectFERRAL(ALCcontext *context, ALuint buffer) AL_API_NOEXCEPT;
/* Drops all that a push stream has buffered. */
AL_API void AL_APIENTRY alClearPushStreamFERRAL(ALuint buffer) AL_API_NOEXCEPT;
AL_API void AL_APIENTRY alDeleteGroupsDirectFERRAL(ALCcontext *context, ALsizei n, const ALuint *groups) AL_API_NOEXCEPT;
/* Deletes `n` groups, or none if one of them cannot be. */
AL_API void AL_APIENTRY alDeleteGroupsFERRAL(ALsizei n, const ALuint *groups) AL_API_NOEXCEPT;
AL_API void AL_APIENTRY alDeleteMeshesDirectFERRAL(ALCcontext *context, ALsizei n, const ALuint *meshes) AL_API_NOEXCEPT;
/* Deletes `n` meshes, or none if one of them cannot be. */
AL_API void AL_APIENTRY alDeleteMeshesFERRAL(ALsizei n, const ALuint *meshes) AL_API_NOEXCEPT;
AL_API void AL_APIENTRY alEffectPresetDirectFERRAL(ALCcontext *context, ALuint effect, const ALchar *name) AL_API_NOEXCEPT;
/* Makes an effect the EAX reverb of a preset in `efx-presets.h`, such as "cave". Case and separators do not count. */
AL_API void AL_APIENTRY alEffectPresetFERRAL(ALuint effect, const ALchar *name) AL_API_NOEXCEPT;
AL_API void AL_APIENTRY alEndPushStreamDirectFERRAL(ALCcontext *context, ALuint buffer) AL_API_NOEXCEPT;
/* Marks the end of a phrase or a video: what has been pushed plays out whole, and is no underrun. */
AL_API void AL_APIENTRY alEndPushStreamFERRAL(ALuint buffer) AL_API_NOEXCEPT;
AL_API void AL_APIENTRY alFireAndForgetAtTimeDirectFERRAL(ALCcontext *context, ALuint buffer, ALuint like, const ALfloat *position, ALfloat gain, ALfloat pitch, ALint64SOFT time) AL_API_NOEXCEPT;
/* Like `alFireAndForgetFERRAL`, at a time of `ALC_DEVICE_CLOCK_SOFT`, exact to the frame. */
AL_API void AL_APIENTRY alFireAndForgetAtTimeFERRAL(ALuint buffer, ALuint like, const ALfloat *position, ALfloat gain, ALfloat pitch, ALint64SOFT time) AL_API_NOEXCEPT;
AL_API void AL_APIENTRY alFireAndForgetDirectFERRAL(ALCcontext *context, ALuint buffer, ALuint like, const ALfloat *position, ALfloat gain, ALfloat pitch) AL_API_NOEXCEPT;
/* Plays a buffer once, with no source to look after. It has the properties of the source `like`, or for 0 the
   defaults, at `position` unless that is null, and with its gain and pitch times these. */
AL_API void AL_APIENTRY alFireAndForgetFERRAL(ALuint buffer, ALuint like, const ALfloat *position, ALfloat gain, ALfloat pitch) AL_API_NOEXCEPT;
AL_API void AL_APIENTRY alGenGroupsDirectFERRAL(ALCcontext *context, ALsizei n, ALuint *groups) AL_API_NOEXCEPT;
/* Makes `n` groups, or none, and writes their names. */
AL_API void AL_APIENTRY alGenGroupsFERRAL(ALsizei n, ALuint *groups) AL_API_NOEXCEPT;
AL_API void AL_APIENTRY alGenMeshesDirectFERRAL(ALCcontext *context, ALsizei n, ALuint *meshes) AL_API_NOEXCEPT;
/* Makes `n` meshes, or none, and writes their names. */
AL_API void AL_APIENTRY alGenMeshesFERRAL(ALsizei n, ALuint *meshes) AL_API_NOEXCEPT;
/* Why this thread's last call that gave a buffer a file failed, or an empty string. Valid until its next one. */
AL_API const ALchar *AL_APIENTRY alGetFileErrorFERRAL(void) AL_API_NOEXCEPT;
AL_API void AL_APIENTRY alGetGroupfDirectFERRAL(ALCcontext *context, ALuint group, ALenum param, ALfloat *value) AL_API_NOEXCEPT;
/* Reads a property of a group as a float. */
AL_API void AL_APIENTRY alGetGroupfFERRAL(ALuint group, ALenum param, ALfloat *value) AL_API_NOEXCEPT;
AL_API void AL_APIENTRY alGetGroupiDirectFERRAL(ALCcontext *context, ALuint group, ALenum param, ALint *value) AL_API_NOEXCEPT;
/* Reads a property of a group as an integer. */
AL_API void AL_APIENTRY alGetGroupiFERRAL(ALuint group, ALenum param, ALint *value) AL_API_NOEXCEPT;
AL_API void AL_APIENTRY alGetMeshfvDirectFERRAL(ALCcontext *context, ALuint mesh, ALenum param, ALfloat *values) AL_API_NOEXCEPT;
/* Reads all the values of a property of a mesh. */
AL_API void AL_APIENTRY alGetMeshfvFERRAL(ALuint mesh, ALenum param, ALfloat *values) AL_API_NOEXCEPT;
AL_API ALint64SOFT AL_APIENTRY alGetPushStreamDirectFERRAL(ALCcontext *context, ALuint buffer, ALenum param) AL_API_NOEXCEPT;
/* Reads one of the `AL_PUSH_…` properties of a push stream. */
AL_API ALint64SOFT AL_APIENTRY alGetPushStreamFERRAL(ALuint buffer, ALenum param) AL_API_NOEXCEPT;
AL_API ALsizei AL_APIENTRY alGetSourcePathDirectFERRAL(ALCcontext *context, ALuint source, ALsizei room, ALfloat *points) AL_API_NOEXCEPT;
/* Writes up to `room` points, of three floats each, of the open path from the listener to a hidden source, with
   both ends. Returns how many the path has, which is at most 32, and 0 in plain view or if there is no path. */
AL_API ALsizei AL_APIENTRY alGetSourcePathFERRAL(ALuint source, ALsizei room, ALfloat *points) AL_API_NOEXCEPT;
AL_API void AL_APIENTRY alGroupDuckDirectFERRAL(ALCcontext *context, ALuint group, ALuint by, ALfloat gain, ALfloat attack, ALfloat release) AL_API_NOEXCEPT;
/* Lowers a group to `gain` while the group `by` has sound. The two times are in seconds. A `by` of 0 ends that. */
AL_API void AL_APIENTRY alGroupDuckFERRAL(ALuint group, ALuint by, ALfloat gain, ALfloat attack, ALfloat release) AL_API_NOEXCEPT;
AL_API void AL_APIENTRY alGroupRampDirectFERRAL(ALCcontext *context, ALuint group, ALenum param, ALenum curve, ALfloat target, ALint64SOFT start, ALint64SOFT end) AL_API_NOEXCEPT;
/* Ramps a group's `AL_GAIN` or `AL_PITCH`, as `alSourceRampFERRAL` does a source's. */
AL_API void AL_APIENTRY alGroupRampFERRAL(ALuint group, ALenum param, ALenum curve, ALfloat target, ALint64SOFT start, ALint64SOFT end) AL_API_NOEXCEPT;
AL_API void AL_APIENTRY alGroupStopDirectFERRAL(ALCcontext *context, ALuint group) AL_API_NOEXCEPT;
/* Stops the sources in a group and below it, fired sounds included, and ends the tails of the effects there. */
AL_API void AL_APIENTRY alGroupStopFERRAL(ALuint group) AL_API_NOEXCEPT;
AL_API void AL_APIENTRY alGroupfDirectFERRAL(ALCcontext *context, ALuint group, ALenum param, ALfloat value) AL_API_NOEXCEPT;
/* Sets a property of a group from a float. */
AL_API void AL_APIENTRY alGroupfFERRAL(ALuint group, ALenum param, ALfloat value) AL_API_NOEXCEPT;
AL_API void AL_APIENTRY alGroupiDirectFERRAL(ALCcontext *context, ALuint group, ALenum param, ALint value) AL_API_NOEXCEPT;
/* Sets a property of a group from an integer. */
AL_API void AL_APIENTRY alGroupiFERRAL(ALuint group, ALenum param, ALint value) AL_API_NOEXCEPT;
AL_API ALboolean AL_APIENTRY alIsGroupDirectFERRAL(ALCcontext *context, ALuint group) AL_API_NOEXCEPT;
/* Whether a number is a valid group name. */
AL_API ALboolean AL_APIENTRY alIsGroupFERRAL(ALuint group) AL_API_NOEXCEPT;
AL_API ALboolean AL_APIENTRY alIsMeshDirectFERRAL(ALCcontext *context, ALuint mesh) AL_API_NOEXCEPT;
/* Whether a number is a valid mesh name. */
AL_API ALboolean AL_APIENTRY alIsMeshFERRAL(ALuint mesh) AL_API_NOEXCEPT;
AL_API void AL_APIENTRY alMeshBoxesDirectFERRAL(ALCcontext *context, ALuint mesh, const ALfloat *corners, ALsizei box_count) AL_API_NOEXCEPT;
/* Replaces a mesh's data with a copy of solid boxes. Each is six floats: its least x, y and z, then its greatest. */
AL_API void AL_APIENTRY alMeshBoxesFERRAL(ALuint mesh, const ALfloat *corners, ALsizei box_count) AL_API_NOEXCEPT;
AL_API void AL_APIENTRY alMeshTrianglesDirectFERRAL(ALCcontext *context, ALuint mesh, const ALfloat *vertices, ALsizei vertex_count, const ALuint *indices, ALsizei triangle_count) AL_API_NOEXCEPT;
/* Replaces a mesh's data with a copy of triangles: three floats a vertex, and three indices a triangle, wound either
   way. Null indices mean 0, 1, 2 and so on. */
AL_API void AL_APIENTRY alMeshTrianglesFERRAL(ALuint mesh, const ALfloat *vertices, ALsizei vertex_count, const ALuint *indices, ALsizei triangle_count) AL_API_NOEXCEPT;
AL_API void AL_APIENTRY alMeshfvDirectFERRAL(ALCcontext *context, ALuint mesh, ALenum param, const ALfloat *values) AL_API_NOEXCEPT;
/* Sets a property of a mesh from as many values as it has. */
AL_API void AL_APIENTRY alMeshfvFERRAL(ALuint mesh, ALenum param, const ALfloat *values) AL_API_NOEXCEPT;
AL_API ALsizei AL_APIENTRY alPushFramesDirectFERRAL(ALCcontext *context, ALuint buffer, const ALvoid *data, ALsizei frames) AL_API_NOEXCEPT;
/* Adds interleaved frames to a push stream, and returns how many it had room for. It never blocks. */
AL_API ALsizei AL_APIENTRY alPushFramesFERRAL(ALuint buffer, const ALvoid *data, ALsizei frames) AL_API_NOEXCEPT;
AL_API ALsizei AL_APIENTRY alPushPlanesDirectFERRAL(ALCcontext *context, ALuint buffer, const ALvoid *const *planes, ALsizei frames) AL_API_NOEXCEPT;
/* Like `alPushFramesFERRAL`, from one array of samples a channel. */
AL_API ALsizei AL_APIENTRY alPushPlanesFERRAL(ALuint buffer, const ALvoid *const *planes, ALsizei frames) AL_API_NOEXCEPT;
AL_API void AL_APIENTRY alPushStreamTargetDirectFERRAL(ALCcontext *context, ALuint buffer, ALsizei frames) AL_API_NOEXCEPT;
/* Has a push stream hold a fill of `frames` by correcting for the drift of the program's clock. 0 turns that off. */
AL_API void AL_APIENTRY alPushStreamTargetFERRAL(ALuint buffer, ALsizei frames) AL_API_NOEXCEPT;
AL_API void AL_APIENTRY alSourceRampDirectFERRAL(ALCcontext *context, ALuint source, ALenum param, ALenum curve, ALfloat target, ALint64SOFT start, ALint64SOFT end) AL_API_NOEXCEPT;
/* Takes `AL_GAIN` or `AL_PITCH` to `target`, between two times. A ramp that overlaps no other is queued, and one
   that does replaces the rest from its own start. */
AL_API void AL_APIENTRY alSourceRampFERRAL(ALuint source, ALenum param, ALenum curve, ALfloat target, ALint64SOFT start, ALint64SOFT end) AL_API_NOEXCEPT;
AL_API void AL_APIENTRY alSourceRampvDirectFERRAL(ALCcontext *context, ALsizei n, const ALuint *sources, ALenum param, ALenum curve, const ALfloat *targets, ALint64SOFT start, ALint64SOFT end) AL_API_NOEXCEPT;
/* Ramps `n` sources, each to its own target: a crossfade is one call. */
AL_API void AL_APIENTRY alSourceRampvFERRAL(ALsizei n, const ALuint *sources, ALenum param, ALenum curve, const ALfloat *targets, ALint64SOFT start, ALint64SOFT end) AL_API_NOEXCEPT;
AL_API void AL_APIENTRY alSourceStopAtTimeDirectFERRAL(ALCcontext *context, ALuint source, ALint64SOFT time) AL_API_NOEXCEPT;
/* Stops a source that is playing or paused at a time, exact to the frame. A time in the past means now. */
AL_API void AL_APIENTRY alSourceStopAtTimeFERRAL(ALuint source, ALint64SOFT time) AL_API_NOEXCEPT;
AL_API void AL_APIENTRY alSourceStopAtTimevDirectFERRAL(ALCcontext *context, ALsizei n, const ALuint *sources, ALint64SOFT time) AL_API_NOEXCEPT;
/* Stops `n` sources at a time. */
AL_API void AL_APIENTRY alSourceStopAtTimevFERRAL(ALsizei n, const ALuint *sources, ALint64SOFT time) AL_API_NOEXCEPT;
AL_API void AL_APIENTRY alVoiceBudgetDirectFERRAL(ALCcontext *context, ALsizei voices) AL_API_NOEXCEPT;
/* Mixes no more than `voices` of the context's sources; the others go virtual. 0 lifts the limit. */
AL_API void AL_APIENTRY alVoiceBudgetFERRAL(ALsizei voices) AL_API_NOEXCEPT;
/* Reads one of a device's meters. */
ALC_API ALCdouble ALC_APIENTRY alcGetMeterFERRAL(ALCdevice *device, ALCenum meter) ALC_API_NOEXCEPT;
/* Takes up to `frames` interleaved frames from the tap, and returns how many. It does not wait for more. */
ALC_API ALCsizei ALC_APIENTRY alcReadTapFERRAL(ALCdevice *device, ALCfloat *samples, ALCsizei frames) ALC_API_NOEXCEPT;
/* Starts copying the final mix into an empty ring of `frames`. 0 closes the tap. */
ALC_API ALCboolean ALC_APIENTRY alcTapFERRAL(ALCdevice *device, ALCsizei frames) ALC_API_NOEXCEPT;
#endif

#ifdef __cplusplus
}
#endif

#endif
