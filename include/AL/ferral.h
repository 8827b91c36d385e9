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

typedef void (AL_APIENTRY *LPALBUFFERFILEFERRAL)(ALuint buffer, const ALchar *path, ALenum mode);
typedef void (AL_APIENTRY *LPALBUFFERFILEDIRECTFERRAL)(ALCcontext *context, ALuint buffer, const ALchar *path, ALenum mode);
typedef void (AL_APIENTRY *LPALBUFFERFILEDATAFERRAL)(ALuint buffer, const ALvoid *data, ALsizei size, ALenum mode);
typedef void (AL_APIENTRY *LPALBUFFERFILEDATADIRECTFERRAL)(ALCcontext *context, ALuint buffer, const ALvoid *data, ALsizei size, ALenum mode);
typedef const ALchar *(AL_APIENTRY *LPALGETFILEERRORFERRAL)(void);

#ifndef AL_NO_PROTOTYPES
AL_API void AL_APIENTRY alBufferFileDataDirectFERRAL(ALCcontext *context, ALuint buffer, const ALvoid *data, ALsizei size, ALenum mode) AL_API_NOEXCEPT;
/* Like `alBufferFileFERRAL`, with a copy of a file's `size` bytes. */
AL_API void AL_APIENTRY alBufferFileDataFERRAL(ALuint buffer, const ALvoid *data, ALsizei size, ALenum mode) AL_API_NOEXCEPT;
AL_API void AL_APIENTRY alBufferFileDirectFERRAL(ALCcontext *context, ALuint buffer, const ALchar *path, ALenum mode) AL_API_NOEXCEPT;
/* Gives a buffer the WAV or Ogg Vorbis file at `path`. `mode` is `AL_LOAD_FERRAL` or `AL_STREAM_FERRAL`. */
AL_API void AL_APIENTRY alBufferFileFERRAL(ALuint buffer, const ALchar *path, ALenum mode) AL_API_NOEXCEPT;
/* Why this thread's last call of either function above failed, or an empty string. Valid until its next one. */
AL_API const ALchar *AL_APIENTRY alGetFileErrorFERRAL(void) AL_API_NOEXCEPT;
#endif

#ifdef __cplusplus
}
#endif

#endif
