/* The standard presets of AL_EFFECT_EAXREVERB. Made from its table by `make headers`. */

#ifndef EFX_PRESETS_H
#define EFX_PRESETS_H

#ifndef EFXEAXREVERBPROPERTIES_DEFINED
#define EFXEAXREVERBPROPERTIES_DEFINED
typedef struct {
    float flDensity;
    float flDiffusion;
    float flGain;
    float flGainHF;
    float flGainLF;
    float flDecayTime;
    float flDecayHFRatio;
    float flDecayLFRatio;
    float flReflectionsGain;
    float flReflectionsDelay;
    float flReflectionsPan[3];
    float flLateReverbGain;
    float flLateReverbDelay;
    float flLateReverbPan[3];
    float flEchoTime;
    float flEchoDepth;
    float flModulationTime;
    float flModulationDepth;
    float flAirAbsorptionGainHF;
    float flHFReference;
    float flLFReference;
    float flRoomRolloffFactor;
    int iDecayHFLimit;
} EFXEAXREVERBPROPERTIES, *LPEFXEAXREVERBPROPERTIES;
#endif

#define EFX_REVERB_PRESET_GENERIC \
    {1.0f, 1.0f, 0.3162f, 0.8913f, 1.0f, 1.49f, 0.83f, 1.0f, 0.05f, 0.007f, {0.0f, 0.0f, 0.0f}, 1.2589f, 0.011f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 5000.0f, 250.0f, 0.0f, 1}
#define EFX_REVERB_PRESET_PADDEDCELL \
    {0.1715f, 1.0f, 0.3162f, 0.001f, 1.0f, 0.17f, 0.1f, 1.0f, 0.25f, 0.001f, {0.0f, 0.0f, 0.0f}, 1.2691f, 0.002f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 5000.0f, 250.0f, 0.0f, 1}
#define EFX_REVERB_PRESET_ROOM \
    {0.4287f, 1.0f, 0.3162f, 0.5929f, 1.0f, 0.4f, 0.83f, 1.0f, 0.1503f, 0.002f, {0.0f, 0.0f, 0.0f}, 1.0629f, 0.003f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 5000.0f, 250.0f, 0.0f, 1}
#define EFX_REVERB_PRESET_BATHROOM \
    {0.1715f, 1.0f, 0.3162f, 0.2512f, 1.0f, 1.49f, 0.54f, 1.0f, 0.6531f, 0.007f, {0.0f, 0.0f, 0.0f}, 3.2734f, 0.011f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 5000.0f, 250.0f, 0.0f, 1}
#define EFX_REVERB_PRESET_LIVINGROOM \
    {0.9766f, 1.0f, 0.3162f, 0.001f, 1.0f, 0.5f, 0.1f, 1.0f, 0.2051f, 0.003f, {0.0f, 0.0f, 0.0f}, 0.2805f, 0.004f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 5000.0f, 250.0f, 0.0f, 1}
#define EFX_REVERB_PRESET_STONEROOM \
    {1.0f, 1.0f, 0.3162f, 0.7079f, 1.0f, 2.31f, 0.64f, 1.0f, 0.4411f, 0.012f, {0.0f, 0.0f, 0.0f}, 1.1003f, 0.017f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 5000.0f, 250.0f, 0.0f, 1}
#define EFX_REVERB_PRESET_AUDITORIUM \
    {1.0f, 1.0f, 0.3162f, 0.5781f, 1.0f, 4.32f, 0.59f, 1.0f, 0.4032f, 0.02f, {0.0f, 0.0f, 0.0f}, 0.717f, 0.03f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 5000.0f, 250.0f, 0.0f, 1}
#define EFX_REVERB_PRESET_CONCERTHALL \
    {1.0f, 1.0f, 0.3162f, 0.5623f, 1.0f, 3.92f, 0.7f, 1.0f, 0.2427f, 0.02f, {0.0f, 0.0f, 0.0f}, 0.9977f, 0.029f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 5000.0f, 250.0f, 0.0f, 1}
#define EFX_REVERB_PRESET_CAVE \
    {1.0f, 1.0f, 0.3162f, 1.0f, 1.0f, 2.91f, 1.3f, 1.0f, 0.5f, 0.015f, {0.0f, 0.0f, 0.0f}, 0.7063f, 0.022f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 5000.0f, 250.0f, 0.0f, 0}
#define EFX_REVERB_PRESET_ARENA \
    {1.0f, 1.0f, 0.3162f, 0.4477f, 1.0f, 7.24f, 0.33f, 1.0f, 0.2612f, 0.02f, {0.0f, 0.0f, 0.0f}, 1.0186f, 0.03f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 5000.0f, 250.0f, 0.0f, 1}
#define EFX_REVERB_PRESET_HANGAR \
    {1.0f, 1.0f, 0.3162f, 0.3162f, 1.0f, 10.05f, 0.23f, 1.0f, 0.5f, 0.02f, {0.0f, 0.0f, 0.0f}, 1.256f, 0.03f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 5000.0f, 250.0f, 0.0f, 1}
#define EFX_REVERB_PRESET_CARPETEDHALLWAY \
    {0.4287f, 1.0f, 0.3162f, 0.01f, 1.0f, 0.3f, 0.1f, 1.0f, 0.1215f, 0.002f, {0.0f, 0.0f, 0.0f}, 0.1531f, 0.03f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 5000.0f, 250.0f, 0.0f, 1}
#define EFX_REVERB_PRESET_HALLWAY \
    {0.3645f, 1.0f, 0.3162f, 0.7079f, 1.0f, 1.49f, 0.59f, 1.0f, 0.2458f, 0.007f, {0.0f, 0.0f, 0.0f}, 1.6615f, 0.011f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 5000.0f, 250.0f, 0.0f, 1}
#define EFX_REVERB_PRESET_STONECORRIDOR \
    {1.0f, 1.0f, 0.3162f, 0.7612f, 1.0f, 2.7f, 0.79f, 1.0f, 0.2472f, 0.013f, {0.0f, 0.0f, 0.0f}, 1.5758f, 0.02f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 5000.0f, 250.0f, 0.0f, 1}
#define EFX_REVERB_PRESET_ALLEY \
    {1.0f, 0.3f, 0.3162f, 0.7328f, 1.0f, 1.49f, 0.86f, 1.0f, 0.25f, 0.007f, {0.0f, 0.0f, 0.0f}, 0.9954f, 0.011f, {0.0f, 0.0f, 0.0f}, 0.125f, 0.95f, 0.25f, 0.0f, 0.9943f, 5000.0f, 250.0f, 0.0f, 1}
#define EFX_REVERB_PRESET_FOREST \
    {1.0f, 0.3f, 0.3162f, 0.0224f, 1.0f, 1.49f, 0.54f, 1.0f, 0.0525f, 0.162f, {0.0f, 0.0f, 0.0f}, 0.7682f, 0.088f, {0.0f, 0.0f, 0.0f}, 0.125f, 1.0f, 0.25f, 0.0f, 0.9943f, 5000.0f, 250.0f, 0.0f, 1}
#define EFX_REVERB_PRESET_CITY \
    {1.0f, 0.5f, 0.3162f, 0.3981f, 1.0f, 1.49f, 0.67f, 1.0f, 0.073f, 0.007f, {0.0f, 0.0f, 0.0f}, 0.1427f, 0.011f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 5000.0f, 250.0f, 0.0f, 1}
#define EFX_REVERB_PRESET_MOUNTAINS \
    {1.0f, 0.27f, 0.3162f, 0.0562f, 1.0f, 1.49f, 0.21f, 1.0f, 0.0407f, 0.3f, {0.0f, 0.0f, 0.0f}, 0.1919f, 0.1f, {0.0f, 0.0f, 0.0f}, 0.25f, 1.0f, 0.25f, 0.0f, 0.9943f, 5000.0f, 250.0f, 0.0f, 0}
#define EFX_REVERB_PRESET_QUARRY \
    {1.0f, 1.0f, 0.3162f, 0.3162f, 1.0f, 1.49f, 0.83f, 1.0f, 0.0f, 0.061f, {0.0f, 0.0f, 0.0f}, 1.7783f, 0.025f, {0.0f, 0.0f, 0.0f}, 0.125f, 0.7f, 0.25f, 0.0f, 0.9943f, 5000.0f, 250.0f, 0.0f, 1}
#define EFX_REVERB_PRESET_PLAIN \
    {1.0f, 0.21f, 0.3162f, 0.1f, 1.0f, 1.49f, 0.5f, 1.0f, 0.0585f, 0.179f, {0.0f, 0.0f, 0.0f}, 0.1089f, 0.1f, {0.0f, 0.0f, 0.0f}, 0.25f, 1.0f, 0.25f, 0.0f, 0.9943f, 5000.0f, 250.0f, 0.0f, 1}
#define EFX_REVERB_PRESET_PARKINGLOT \
    {1.0f, 1.0f, 0.3162f, 1.0f, 1.0f, 1.65f, 1.5f, 1.0f, 0.2082f, 0.008f, {0.0f, 0.0f, 0.0f}, 0.2652f, 0.012f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 5000.0f, 250.0f, 0.0f, 0}
#define EFX_REVERB_PRESET_SEWERPIPE \
    {0.3071f, 0.8f, 0.3162f, 0.3162f, 1.0f, 2.81f, 0.14f, 1.0f, 1.6387f, 0.014f, {0.0f, 0.0f, 0.0f}, 3.2471f, 0.021f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 5000.0f, 250.0f, 0.0f, 1}
#define EFX_REVERB_PRESET_UNDERWATER \
    {0.3645f, 1.0f, 0.3162f, 0.01f, 1.0f, 1.49f, 0.1f, 1.0f, 0.5963f, 0.007f, {0.0f, 0.0f, 0.0f}, 7.0795f, 0.011f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 1.18f, 0.348f, 0.9943f, 5000.0f, 250.0f, 0.0f, 1}
#define EFX_REVERB_PRESET_DRUGGED \
    {0.4287f, 0.5f, 0.3162f, 1.0f, 1.0f, 8.39f, 1.39f, 1.0f, 0.876f, 0.002f, {0.0f, 0.0f, 0.0f}, 3.1081f, 0.03f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 1.0f, 0.9943f, 5000.0f, 250.0f, 0.0f, 0}
#define EFX_REVERB_PRESET_DIZZY \
    {0.3645f, 0.6f, 0.3162f, 0.631f, 1.0f, 17.23f, 0.56f, 1.0f, 0.1392f, 0.02f, {0.0f, 0.0f, 0.0f}, 0.4937f, 0.03f, {0.0f, 0.0f, 0.0f}, 0.25f, 1.0f, 0.81f, 0.31f, 0.9943f, 5000.0f, 250.0f, 0.0f, 0}
#define EFX_REVERB_PRESET_PSYCHOTIC \
    {0.0625f, 0.5f, 0.3162f, 0.8404f, 1.0f, 7.56f, 0.91f, 1.0f, 0.4864f, 0.02f, {0.0f, 0.0f, 0.0f}, 2.4378f, 0.03f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 4.0f, 1.0f, 0.9943f, 5000.0f, 250.0f, 0.0f, 0}
#define EFX_REVERB_PRESET_CASTLE_SMALLROOM \
    {1.0f, 0.89f, 0.3162f, 0.3981f, 0.1f, 1.22f, 0.83f, 0.31f, 0.8913f, 0.022f, {0.0f, 0.0f, 0.0f}, 1.9953f, 0.011f, {0.0f, 0.0f, 0.0f}, 0.138f, 0.08f, 0.25f, 0.0f, 0.9943f, 5168.6f, 139.5f, 0.0f, 1}
#define EFX_REVERB_PRESET_CASTLE_SHORTPASSAGE \
    {1.0f, 0.89f, 0.3162f, 0.3162f, 0.1f, 2.32f, 0.83f, 0.31f, 0.8913f, 0.007f, {0.0f, 0.0f, 0.0f}, 1.2589f, 0.023f, {0.0f, 0.0f, 0.0f}, 0.138f, 0.08f, 0.25f, 0.0f, 0.9943f, 5168.6f, 139.5f, 0.0f, 1}
#define EFX_REVERB_PRESET_CASTLE_MEDIUMROOM \
    {1.0f, 0.93f, 0.3162f, 0.2818f, 0.1f, 2.04f, 0.83f, 0.46f, 0.631f, 0.022f, {0.0f, 0.0f, 0.0f}, 1.5849f, 0.011f, {0.0f, 0.0f, 0.0f}, 0.155f, 0.03f, 0.25f, 0.0f, 0.9943f, 5168.6f, 139.5f, 0.0f, 1}
#define EFX_REVERB_PRESET_CASTLE_LARGEROOM \
    {1.0f, 0.82f, 0.3162f, 0.2818f, 0.1259f, 2.53f, 0.83f, 0.5f, 0.4467f, 0.034f, {0.0f, 0.0f, 0.0f}, 1.2589f, 0.016f, {0.0f, 0.0f, 0.0f}, 0.185f, 0.07f, 0.25f, 0.0f, 0.9943f, 5168.6f, 139.5f, 0.0f, 1}
#define EFX_REVERB_PRESET_CASTLE_LONGPASSAGE \
    {1.0f, 0.89f, 0.3162f, 0.3981f, 0.1f, 3.42f, 0.83f, 0.31f, 0.8913f, 0.007f, {0.0f, 0.0f, 0.0f}, 1.4125f, 0.023f, {0.0f, 0.0f, 0.0f}, 0.138f, 0.08f, 0.25f, 0.0f, 0.9943f, 5168.6f, 139.5f, 0.0f, 1}
#define EFX_REVERB_PRESET_CASTLE_HALL \
    {1.0f, 0.81f, 0.3162f, 0.2818f, 0.1778f, 3.14f, 0.79f, 0.62f, 0.1778f, 0.056f, {0.0f, 0.0f, 0.0f}, 1.122f, 0.024f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 5168.6f, 139.5f, 0.0f, 1}
#define EFX_REVERB_PRESET_CASTLE_CUPBOARD \
    {1.0f, 0.89f, 0.3162f, 0.2818f, 0.1f, 0.67f, 0.87f, 0.31f, 1.4125f, 0.01f, {0.0f, 0.0f, 0.0f}, 3.5481f, 0.007f, {0.0f, 0.0f, 0.0f}, 0.138f, 0.08f, 0.25f, 0.0f, 0.9943f, 5168.6f, 139.5f, 0.0f, 1}
#define EFX_REVERB_PRESET_CASTLE_COURTYARD \
    {1.0f, 0.42f, 0.3162f, 0.4467f, 0.1995f, 2.13f, 0.61f, 0.23f, 0.2239f, 0.16f, {0.0f, 0.0f, 0.0f}, 0.7079f, 0.036f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.37f, 0.25f, 0.0f, 0.9943f, 5000.0f, 250.0f, 0.0f, 0}
#define EFX_REVERB_PRESET_CASTLE_ALCOVE \
    {1.0f, 0.89f, 0.3162f, 0.5012f, 0.1f, 1.64f, 0.87f, 0.31f, 1.0f, 0.007f, {0.0f, 0.0f, 0.0f}, 1.4125f, 0.034f, {0.0f, 0.0f, 0.0f}, 0.138f, 0.08f, 0.25f, 0.0f, 0.9943f, 5168.6f, 139.5f, 0.0f, 1}
#define EFX_REVERB_PRESET_FACTORY_SMALLROOM \
    {0.3645f, 0.82f, 0.3162f, 0.7943f, 0.5012f, 1.72f, 0.65f, 1.31f, 0.7079f, 0.01f, {0.0f, 0.0f, 0.0f}, 1.7783f, 0.024f, {0.0f, 0.0f, 0.0f}, 0.119f, 0.07f, 0.25f, 0.0f, 0.9943f, 3762.6f, 362.5f, 0.0f, 1}
#define EFX_REVERB_PRESET_FACTORY_SHORTPASSAGE \
    {0.3645f, 0.64f, 0.2512f, 0.7943f, 0.5012f, 2.53f, 0.65f, 1.31f, 1.0f, 0.01f, {0.0f, 0.0f, 0.0f}, 1.2589f, 0.038f, {0.0f, 0.0f, 0.0f}, 0.135f, 0.23f, 0.25f, 0.0f, 0.9943f, 3762.6f, 362.5f, 0.0f, 1}
#define EFX_REVERB_PRESET_FACTORY_MEDIUMROOM \
    {0.4287f, 0.82f, 0.2512f, 0.7943f, 0.5012f, 2.76f, 0.65f, 1.31f, 0.2818f, 0.022f, {0.0f, 0.0f, 0.0f}, 1.4125f, 0.023f, {0.0f, 0.0f, 0.0f}, 0.174f, 0.07f, 0.25f, 0.0f, 0.9943f, 3762.6f, 362.5f, 0.0f, 1}
#define EFX_REVERB_PRESET_FACTORY_LARGEROOM \
    {0.4287f, 0.75f, 0.2512f, 0.7079f, 0.631f, 4.24f, 0.51f, 1.31f, 0.1778f, 0.039f, {0.0f, 0.0f, 0.0f}, 1.122f, 0.023f, {0.0f, 0.0f, 0.0f}, 0.231f, 0.07f, 0.25f, 0.0f, 0.9943f, 3762.6f, 362.5f, 0.0f, 1}
#define EFX_REVERB_PRESET_FACTORY_LONGPASSAGE \
    {0.3645f, 0.64f, 0.2512f, 0.7943f, 0.5012f, 4.06f, 0.65f, 1.31f, 1.0f, 0.02f, {0.0f, 0.0f, 0.0f}, 1.2589f, 0.037f, {0.0f, 0.0f, 0.0f}, 0.135f, 0.23f, 0.25f, 0.0f, 0.9943f, 3762.6f, 362.5f, 0.0f, 1}
#define EFX_REVERB_PRESET_FACTORY_HALL \
    {0.4287f, 0.75f, 0.3162f, 0.7079f, 0.631f, 7.43f, 0.51f, 1.31f, 0.0631f, 0.073f, {0.0f, 0.0f, 0.0f}, 0.8913f, 0.027f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.07f, 0.25f, 0.0f, 0.9943f, 3762.6f, 362.5f, 0.0f, 1}
#define EFX_REVERB_PRESET_FACTORY_CUPBOARD \
    {0.3071f, 0.63f, 0.2512f, 0.7943f, 0.5012f, 0.49f, 0.65f, 1.31f, 1.2589f, 0.01f, {0.0f, 0.0f, 0.0f}, 1.9953f, 0.032f, {0.0f, 0.0f, 0.0f}, 0.107f, 0.07f, 0.25f, 0.0f, 0.9943f, 3762.6f, 362.5f, 0.0f, 1}
#define EFX_REVERB_PRESET_FACTORY_COURTYARD \
    {0.3071f, 0.57f, 0.3162f, 0.3162f, 0.631f, 2.32f, 0.29f, 0.56f, 0.2239f, 0.14f, {0.0f, 0.0f, 0.0f}, 0.3981f, 0.039f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.29f, 0.25f, 0.0f, 0.9943f, 3762.6f, 362.5f, 0.0f, 1}
#define EFX_REVERB_PRESET_FACTORY_ALCOVE \
    {0.3645f, 0.59f, 0.2512f, 0.7943f, 0.5012f, 3.14f, 0.65f, 1.31f, 1.4125f, 0.01f, {0.0f, 0.0f, 0.0f}, 1.0f, 0.038f, {0.0f, 0.0f, 0.0f}, 0.114f, 0.1f, 0.25f, 0.0f, 0.9943f, 3762.6f, 362.5f, 0.0f, 1}
#define EFX_REVERB_PRESET_ICEPALACE_SMALLROOM \
    {1.0f, 0.84f, 0.3162f, 0.5623f, 0.2818f, 1.51f, 1.53f, 0.27f, 0.8913f, 0.01f, {0.0f, 0.0f, 0.0f}, 1.4125f, 0.011f, {0.0f, 0.0f, 0.0f}, 0.164f, 0.14f, 0.25f, 0.0f, 0.9943f, 12428.5f, 99.6f, 0.0f, 1}
#define EFX_REVERB_PRESET_ICEPALACE_SHORTPASSAGE \
    {1.0f, 0.75f, 0.3162f, 0.5623f, 0.2818f, 1.79f, 1.46f, 0.28f, 0.5012f, 0.01f, {0.0f, 0.0f, 0.0f}, 1.122f, 0.019f, {0.0f, 0.0f, 0.0f}, 0.177f, 0.09f, 0.25f, 0.0f, 0.9943f, 12428.5f, 99.6f, 0.0f, 1}
#define EFX_REVERB_PRESET_ICEPALACE_MEDIUMROOM \
    {1.0f, 0.87f, 0.3162f, 0.5623f, 0.4467f, 2.22f, 1.53f, 0.32f, 0.3981f, 0.039f, {0.0f, 0.0f, 0.0f}, 1.122f, 0.027f, {0.0f, 0.0f, 0.0f}, 0.186f, 0.12f, 0.25f, 0.0f, 0.9943f, 12428.5f, 99.6f, 0.0f, 1}
#define EFX_REVERB_PRESET_ICEPALACE_LARGEROOM \
    {1.0f, 0.81f, 0.3162f, 0.5623f, 0.4467f, 3.14f, 1.53f, 0.32f, 0.2512f, 0.039f, {0.0f, 0.0f, 0.0f}, 1.0f, 0.027f, {0.0f, 0.0f, 0.0f}, 0.214f, 0.11f, 0.25f, 0.0f, 0.9943f, 12428.5f, 99.6f, 0.0f, 1}
#define EFX_REVERB_PRESET_ICEPALACE_LONGPASSAGE \
    {1.0f, 0.77f, 0.3162f, 0.5623f, 0.3981f, 3.01f, 1.46f, 0.28f, 0.7943f, 0.012f, {0.0f, 0.0f, 0.0f}, 1.2589f, 0.025f, {0.0f, 0.0f, 0.0f}, 0.186f, 0.04f, 0.25f, 0.0f, 0.9943f, 12428.5f, 99.6f, 0.0f, 1}
#define EFX_REVERB_PRESET_ICEPALACE_HALL \
    {1.0f, 0.76f, 0.3162f, 0.4467f, 0.5623f, 5.49f, 1.53f, 0.38f, 0.1122f, 0.054f, {0.0f, 0.0f, 0.0f}, 0.631f, 0.052f, {0.0f, 0.0f, 0.0f}, 0.226f, 0.11f, 0.25f, 0.0f, 0.9943f, 12428.5f, 99.6f, 0.0f, 1}
#define EFX_REVERB_PRESET_ICEPALACE_CUPBOARD \
    {1.0f, 0.83f, 0.3162f, 0.5012f, 0.2239f, 0.76f, 1.53f, 0.26f, 1.122f, 0.012f, {0.0f, 0.0f, 0.0f}, 1.9953f, 0.016f, {0.0f, 0.0f, 0.0f}, 0.143f, 0.08f, 0.25f, 0.0f, 0.9943f, 12428.5f, 99.6f, 0.0f, 1}
#define EFX_REVERB_PRESET_ICEPALACE_COURTYARD \
    {1.0f, 0.59f, 0.3162f, 0.2818f, 0.3162f, 2.04f, 1.2f, 0.38f, 0.3162f, 0.173f, {0.0f, 0.0f, 0.0f}, 0.3162f, 0.043f, {0.0f, 0.0f, 0.0f}, 0.235f, 0.48f, 0.25f, 0.0f, 0.9943f, 12428.5f, 99.6f, 0.0f, 1}
#define EFX_REVERB_PRESET_ICEPALACE_ALCOVE \
    {1.0f, 0.84f, 0.3162f, 0.5623f, 0.2818f, 2.76f, 1.46f, 0.28f, 1.122f, 0.01f, {0.0f, 0.0f, 0.0f}, 0.8913f, 0.03f, {0.0f, 0.0f, 0.0f}, 0.161f, 0.09f, 0.25f, 0.0f, 0.9943f, 12428.5f, 99.6f, 0.0f, 1}
#define EFX_REVERB_PRESET_SPACESTATION_SMALLROOM \
    {0.2109f, 0.7f, 0.3162f, 0.7079f, 0.8913f, 1.72f, 0.82f, 0.55f, 0.7943f, 0.007f, {0.0f, 0.0f, 0.0f}, 1.4125f, 0.013f, {0.0f, 0.0f, 0.0f}, 0.188f, 0.26f, 0.25f, 0.0f, 0.9943f, 3316.1f, 458.2f, 0.0f, 1}
#define EFX_REVERB_PRESET_SPACESTATION_SHORTPASSAGE \
    {0.2109f, 0.87f, 0.3162f, 0.631f, 0.8913f, 3.57f, 0.5f, 0.55f, 1.0f, 0.012f, {0.0f, 0.0f, 0.0f}, 1.122f, 0.016f, {0.0f, 0.0f, 0.0f}, 0.172f, 0.2f, 0.25f, 0.0f, 0.9943f, 3316.1f, 458.2f, 0.0f, 1}
#define EFX_REVERB_PRESET_SPACESTATION_MEDIUMROOM \
    {0.2109f, 0.75f, 0.3162f, 0.631f, 0.8913f, 3.01f, 0.5f, 0.55f, 0.3981f, 0.034f, {0.0f, 0.0f, 0.0f}, 1.122f, 0.035f, {0.0f, 0.0f, 0.0f}, 0.209f, 0.31f, 0.25f, 0.0f, 0.9943f, 3316.1f, 458.2f, 0.0f, 1}
#define EFX_REVERB_PRESET_SPACESTATION_LARGEROOM \
    {0.3645f, 0.81f, 0.3162f, 0.631f, 0.8913f, 3.89f, 0.38f, 0.61f, 0.3162f, 0.056f, {0.0f, 0.0f, 0.0f}, 0.8913f, 0.035f, {0.0f, 0.0f, 0.0f}, 0.233f, 0.28f, 0.25f, 0.0f, 0.9943f, 3316.1f, 458.2f, 0.0f, 1}
#define EFX_REVERB_PRESET_SPACESTATION_LONGPASSAGE \
    {0.4287f, 0.82f, 0.3162f, 0.631f, 0.8913f, 4.62f, 0.62f, 0.55f, 1.0f, 0.012f, {0.0f, 0.0f, 0.0f}, 1.2589f, 0.031f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.23f, 0.25f, 0.0f, 0.9943f, 3316.1f, 458.2f, 0.0f, 1}
#define EFX_REVERB_PRESET_SPACESTATION_HALL \
    {0.4287f, 0.87f, 0.3162f, 0.631f, 0.8913f, 7.11f, 0.38f, 0.61f, 0.1778f, 0.1f, {0.0f, 0.0f, 0.0f}, 0.631f, 0.047f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.25f, 0.25f, 0.0f, 0.9943f, 3316.1f, 458.2f, 0.0f, 1}
#define EFX_REVERB_PRESET_SPACESTATION_CUPBOARD \
    {0.1715f, 0.56f, 0.3162f, 0.7079f, 0.8913f, 0.79f, 0.81f, 0.55f, 1.4125f, 0.007f, {0.0f, 0.0f, 0.0f}, 1.7783f, 0.018f, {0.0f, 0.0f, 0.0f}, 0.181f, 0.31f, 0.25f, 0.0f, 0.9943f, 3316.1f, 458.2f, 0.0f, 1}
#define EFX_REVERB_PRESET_SPACESTATION_ALCOVE \
    {0.2109f, 0.78f, 0.3162f, 0.7079f, 0.8913f, 1.16f, 0.81f, 0.55f, 1.4125f, 0.007f, {0.0f, 0.0f, 0.0f}, 1.0f, 0.018f, {0.0f, 0.0f, 0.0f}, 0.192f, 0.21f, 0.25f, 0.0f, 0.9943f, 3316.1f, 458.2f, 0.0f, 1}
#define EFX_REVERB_PRESET_WOODEN_SMALLROOM \
    {1.0f, 1.0f, 0.3162f, 0.1122f, 0.3162f, 0.79f, 0.32f, 0.87f, 1.0f, 0.032f, {0.0f, 0.0f, 0.0f}, 0.8913f, 0.029f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 4705.0f, 99.6f, 0.0f, 1}
#define EFX_REVERB_PRESET_WOODEN_SHORTPASSAGE \
    {1.0f, 1.0f, 0.3162f, 0.1259f, 0.3162f, 1.75f, 0.5f, 0.87f, 0.8913f, 0.012f, {0.0f, 0.0f, 0.0f}, 0.631f, 0.024f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 4705.0f, 99.6f, 0.0f, 1}
#define EFX_REVERB_PRESET_WOODEN_MEDIUMROOM \
    {1.0f, 1.0f, 0.3162f, 0.1f, 0.2818f, 1.47f, 0.42f, 0.82f, 0.8913f, 0.049f, {0.0f, 0.0f, 0.0f}, 0.8913f, 0.029f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 4705.0f, 99.6f, 0.0f, 1}
#define EFX_REVERB_PRESET_WOODEN_LARGEROOM \
    {1.0f, 1.0f, 0.3162f, 0.0891f, 0.2818f, 2.65f, 0.33f, 0.82f, 0.8913f, 0.066f, {0.0f, 0.0f, 0.0f}, 0.7943f, 0.049f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 4705.0f, 99.6f, 0.0f, 1}
#define EFX_REVERB_PRESET_WOODEN_LONGPASSAGE \
    {1.0f, 1.0f, 0.3162f, 0.1f, 0.3162f, 1.99f, 0.4f, 0.79f, 1.0f, 0.02f, {0.0f, 0.0f, 0.0f}, 0.4467f, 0.036f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 4705.0f, 99.6f, 0.0f, 1}
#define EFX_REVERB_PRESET_WOODEN_HALL \
    {1.0f, 1.0f, 0.3162f, 0.0794f, 0.2818f, 3.45f, 0.3f, 0.82f, 0.8913f, 0.088f, {0.0f, 0.0f, 0.0f}, 0.7943f, 0.063f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 4705.0f, 99.6f, 0.0f, 1}
#define EFX_REVERB_PRESET_WOODEN_CUPBOARD \
    {1.0f, 1.0f, 0.3162f, 0.1413f, 0.3162f, 0.56f, 0.46f, 0.91f, 1.122f, 0.012f, {0.0f, 0.0f, 0.0f}, 1.122f, 0.028f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 4705.0f, 99.6f, 0.0f, 1}
#define EFX_REVERB_PRESET_WOODEN_COURTYARD \
    {1.0f, 0.65f, 0.3162f, 0.0794f, 0.3162f, 1.79f, 0.35f, 0.79f, 0.5623f, 0.123f, {0.0f, 0.0f, 0.0f}, 0.1f, 0.032f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 4705.0f, 99.6f, 0.0f, 1}
#define EFX_REVERB_PRESET_WOODEN_ALCOVE \
    {1.0f, 1.0f, 0.3162f, 0.1259f, 0.3162f, 1.22f, 0.62f, 0.91f, 1.122f, 0.012f, {0.0f, 0.0f, 0.0f}, 0.7079f, 0.024f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 4705.0f, 99.6f, 0.0f, 1}
#define EFX_REVERB_PRESET_SPORT_EMPTYSTADIUM \
    {1.0f, 1.0f, 0.3162f, 0.4467f, 0.7943f, 6.26f, 0.51f, 1.1f, 0.0631f, 0.183f, {0.0f, 0.0f, 0.0f}, 0.3981f, 0.038f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 5000.0f, 250.0f, 0.0f, 1}
#define EFX_REVERB_PRESET_SPORT_SQUASHCOURT \
    {1.0f, 0.75f, 0.3162f, 0.3162f, 0.7943f, 2.22f, 0.91f, 1.16f, 0.4467f, 0.007f, {0.0f, 0.0f, 0.0f}, 0.7943f, 0.011f, {0.0f, 0.0f, 0.0f}, 0.126f, 0.19f, 0.25f, 0.0f, 0.9943f, 7176.9f, 211.2f, 0.0f, 1}
#define EFX_REVERB_PRESET_SPORT_SMALLSWIMMINGPOOL \
    {1.0f, 0.7f, 0.3162f, 0.7943f, 0.8913f, 2.76f, 1.25f, 1.14f, 0.631f, 0.02f, {0.0f, 0.0f, 0.0f}, 0.7943f, 0.03f, {0.0f, 0.0f, 0.0f}, 0.179f, 0.15f, 0.895f, 0.19f, 0.9943f, 5000.0f, 250.0f, 0.0f, 0}
#define EFX_REVERB_PRESET_SPORT_LARGESWIMMINGPOOL \
    {1.0f, 0.82f, 0.3162f, 0.7943f, 1.0f, 5.49f, 1.31f, 1.14f, 0.4467f, 0.039f, {0.0f, 0.0f, 0.0f}, 0.5012f, 0.049f, {0.0f, 0.0f, 0.0f}, 0.222f, 0.55f, 1.159f, 0.21f, 0.9943f, 5000.0f, 250.0f, 0.0f, 0}
#define EFX_REVERB_PRESET_SPORT_GYMNASIUM \
    {1.0f, 0.81f, 0.3162f, 0.4467f, 0.8913f, 3.14f, 1.06f, 1.35f, 0.3981f, 0.029f, {0.0f, 0.0f, 0.0f}, 0.5623f, 0.045f, {0.0f, 0.0f, 0.0f}, 0.146f, 0.14f, 0.25f, 0.0f, 0.9943f, 7176.9f, 211.2f, 0.0f, 1}
#define EFX_REVERB_PRESET_SPORT_FULLSTADIUM \
    {1.0f, 1.0f, 0.3162f, 0.0708f, 0.7943f, 5.25f, 0.17f, 0.8f, 0.1f, 0.188f, {0.0f, 0.0f, 0.0f}, 0.2818f, 0.038f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 5000.0f, 250.0f, 0.0f, 1}
#define EFX_REVERB_PRESET_SPORT_STADIUMTANNOY \
    {1.0f, 0.78f, 0.3162f, 0.5623f, 0.5012f, 2.53f, 0.88f, 0.68f, 0.2818f, 0.23f, {0.0f, 0.0f, 0.0f}, 0.5012f, 0.063f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.2f, 0.25f, 0.0f, 0.9943f, 5000.0f, 250.0f, 0.0f, 1}
#define EFX_REVERB_PRESET_PREFAB_WORKSHOP \
    {0.4287f, 1.0f, 0.3162f, 0.1413f, 0.3981f, 0.76f, 1.0f, 1.0f, 1.0f, 0.012f, {0.0f, 0.0f, 0.0f}, 1.122f, 0.012f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 5000.0f, 250.0f, 0.0f, 0}
#define EFX_REVERB_PRESET_PREFAB_SCHOOLROOM \
    {0.4022f, 0.69f, 0.3162f, 0.631f, 0.5012f, 0.98f, 0.45f, 0.18f, 1.4125f, 0.017f, {0.0f, 0.0f, 0.0f}, 1.4125f, 0.015f, {0.0f, 0.0f, 0.0f}, 0.095f, 0.14f, 0.25f, 0.0f, 0.9943f, 7176.9f, 211.2f, 0.0f, 1}
#define EFX_REVERB_PRESET_PREFAB_PRACTISEROOM \
    {0.4022f, 0.87f, 0.3162f, 0.3981f, 0.5012f, 1.12f, 0.56f, 0.18f, 1.2589f, 0.01f, {0.0f, 0.0f, 0.0f}, 1.4125f, 0.011f, {0.0f, 0.0f, 0.0f}, 0.095f, 0.14f, 0.25f, 0.0f, 0.9943f, 7176.9f, 211.2f, 0.0f, 1}
#define EFX_REVERB_PRESET_PREFAB_OUTHOUSE \
    {1.0f, 0.82f, 0.3162f, 0.1122f, 0.1585f, 1.38f, 0.38f, 0.35f, 0.8913f, 0.024f, {0.0f, 0.0f, -0.0f}, 0.631f, 0.044f, {0.0f, 0.0f, 0.0f}, 0.121f, 0.17f, 0.25f, 0.0f, 0.9943f, 2854.4f, 107.5f, 0.0f, 0}
#define EFX_REVERB_PRESET_PREFAB_CARAVAN \
    {1.0f, 1.0f, 0.3162f, 0.0891f, 0.1259f, 0.43f, 1.5f, 1.0f, 1.0f, 0.012f, {0.0f, 0.0f, 0.0f}, 1.9953f, 0.012f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 5000.0f, 250.0f, 0.0f, 0}
#define EFX_REVERB_PRESET_DOME_TOMB \
    {1.0f, 0.79f, 0.3162f, 0.3548f, 0.2239f, 4.18f, 0.21f, 0.1f, 0.3868f, 0.03f, {0.0f, 0.0f, 0.0f}, 1.6788f, 0.022f, {0.0f, 0.0f, 0.0f}, 0.177f, 0.19f, 0.25f, 0.0f, 0.9943f, 2854.4f, 20.0f, 0.0f, 0}
#define EFX_REVERB_PRESET_PIPE_SMALL \
    {1.0f, 1.0f, 0.3162f, 0.3548f, 0.2239f, 5.04f, 0.1f, 0.1f, 0.5012f, 0.032f, {0.0f, 0.0f, 0.0f}, 2.5119f, 0.015f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 2854.4f, 20.0f, 0.0f, 1}
#define EFX_REVERB_PRESET_DOME_SAINTPAULS \
    {1.0f, 0.87f, 0.3162f, 0.3548f, 0.2239f, 10.48f, 0.19f, 0.1f, 0.1778f, 0.09f, {0.0f, 0.0f, 0.0f}, 1.2589f, 0.042f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.12f, 0.25f, 0.0f, 0.9943f, 2854.4f, 20.0f, 0.0f, 1}
#define EFX_REVERB_PRESET_PIPE_LONGTHIN \
    {0.256f, 0.91f, 0.3162f, 0.4467f, 0.2818f, 9.21f, 0.18f, 0.1f, 0.7079f, 0.01f, {0.0f, 0.0f, 0.0f}, 0.7079f, 0.022f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 2854.4f, 20.0f, 0.0f, 0}
#define EFX_REVERB_PRESET_PIPE_LARGE \
    {1.0f, 1.0f, 0.3162f, 0.3548f, 0.2239f, 8.45f, 0.1f, 0.1f, 0.3981f, 0.046f, {0.0f, 0.0f, 0.0f}, 1.5849f, 0.032f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 2854.4f, 20.0f, 0.0f, 1}
#define EFX_REVERB_PRESET_PIPE_RESONANT \
    {0.1373f, 0.91f, 0.3162f, 0.4467f, 0.2818f, 6.81f, 0.18f, 0.1f, 0.7079f, 0.01f, {0.0f, 0.0f, 0.0f}, 1.0f, 0.022f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 2854.4f, 20.0f, 0.0f, 0}
#define EFX_REVERB_PRESET_OUTDOORS_BACKYARD \
    {1.0f, 0.45f, 0.3162f, 0.2512f, 0.5012f, 1.12f, 0.34f, 0.46f, 0.4467f, 0.069f, {0.0f, 0.0f, -0.0f}, 0.7079f, 0.023f, {0.0f, 0.0f, 0.0f}, 0.218f, 0.34f, 0.25f, 0.0f, 0.9943f, 4399.1f, 242.9f, 0.0f, 0}
#define EFX_REVERB_PRESET_OUTDOORS_ROLLINGPLAINS \
    {1.0f, 0.0f, 0.3162f, 0.0112f, 0.631f, 2.13f, 0.21f, 0.46f, 0.1778f, 0.3f, {0.0f, 0.0f, -0.0f}, 0.4467f, 0.019f, {0.0f, 0.0f, 0.0f}, 0.25f, 1.0f, 0.25f, 0.0f, 0.9943f, 4399.1f, 242.9f, 0.0f, 0}
#define EFX_REVERB_PRESET_OUTDOORS_DEEPCANYON \
    {1.0f, 0.74f, 0.3162f, 0.1778f, 0.631f, 3.89f, 0.21f, 0.46f, 0.3162f, 0.223f, {0.0f, 0.0f, -0.0f}, 0.3548f, 0.019f, {0.0f, 0.0f, 0.0f}, 0.25f, 1.0f, 0.25f, 0.0f, 0.9943f, 4399.1f, 242.9f, 0.0f, 0}
#define EFX_REVERB_PRESET_OUTDOORS_CREEK \
    {1.0f, 0.35f, 0.3162f, 0.1778f, 0.5012f, 2.13f, 0.21f, 0.46f, 0.3981f, 0.115f, {0.0f, 0.0f, -0.0f}, 0.1995f, 0.031f, {0.0f, 0.0f, 0.0f}, 0.218f, 0.34f, 0.25f, 0.0f, 0.9943f, 4399.1f, 242.9f, 0.0f, 0}
#define EFX_REVERB_PRESET_OUTDOORS_VALLEY \
    {1.0f, 0.28f, 0.3162f, 0.0282f, 0.1585f, 2.88f, 0.26f, 0.35f, 0.1413f, 0.263f, {0.0f, 0.0f, -0.0f}, 0.3981f, 0.1f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.34f, 0.25f, 0.0f, 0.9943f, 2854.4f, 107.5f, 0.0f, 0}
#define EFX_REVERB_PRESET_MOOD_HEAVEN \
    {1.0f, 0.94f, 0.3162f, 0.7943f, 0.4467f, 5.04f, 1.12f, 0.56f, 0.2427f, 0.02f, {0.0f, 0.0f, 0.0f}, 1.2589f, 0.029f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.08f, 2.742f, 0.05f, 0.9977f, 5000.0f, 250.0f, 0.0f, 1}
#define EFX_REVERB_PRESET_MOOD_HELL \
    {1.0f, 0.57f, 0.3162f, 0.3548f, 0.4467f, 3.57f, 0.49f, 2.0f, 0.0f, 0.02f, {0.0f, 0.0f, 0.0f}, 1.4125f, 0.03f, {0.0f, 0.0f, 0.0f}, 0.11f, 0.04f, 2.109f, 0.52f, 0.9943f, 5000.0f, 139.5f, 0.0f, 0}
#define EFX_REVERB_PRESET_MOOD_MEMORY \
    {1.0f, 0.85f, 0.3162f, 0.631f, 0.3548f, 4.06f, 0.82f, 0.56f, 0.0398f, 0.0f, {0.0f, 0.0f, 0.0f}, 1.122f, 0.0f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.474f, 0.45f, 0.9886f, 5000.0f, 250.0f, 0.0f, 0}
#define EFX_REVERB_PRESET_DRIVING_COMMENTATOR \
    {1.0f, 0.0f, 0.3162f, 0.5623f, 0.5012f, 2.42f, 0.88f, 0.68f, 0.1995f, 0.093f, {0.0f, 0.0f, 0.0f}, 0.2512f, 0.017f, {0.0f, 0.0f, 0.0f}, 0.25f, 1.0f, 0.25f, 0.0f, 0.9886f, 5000.0f, 250.0f, 0.0f, 1}
#define EFX_REVERB_PRESET_DRIVING_PITGARAGE \
    {0.4287f, 0.59f, 0.3162f, 0.7079f, 0.5623f, 1.72f, 0.93f, 0.87f, 0.5623f, 0.0f, {0.0f, 0.0f, 0.0f}, 1.2589f, 0.016f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.11f, 0.25f, 0.0f, 0.9943f, 5000.0f, 250.0f, 0.0f, 0}
#define EFX_REVERB_PRESET_DRIVING_INCAR_RACER \
    {0.0832f, 0.8f, 0.3162f, 1.0f, 0.7943f, 0.17f, 2.0f, 0.41f, 1.7783f, 0.007f, {0.0f, 0.0f, 0.0f}, 0.7079f, 0.015f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 10268.2f, 251.0f, 0.0f, 1}
#define EFX_REVERB_PRESET_DRIVING_INCAR_SPORTS \
    {0.0832f, 0.8f, 0.3162f, 0.631f, 1.0f, 0.17f, 0.75f, 0.41f, 1.0f, 0.01f, {0.0f, 0.0f, 0.0f}, 0.5623f, 0.0f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 10268.2f, 251.0f, 0.0f, 1}
#define EFX_REVERB_PRESET_DRIVING_INCAR_LUXURY \
    {0.256f, 1.0f, 0.3162f, 0.1f, 0.5012f, 0.13f, 0.41f, 0.46f, 0.7943f, 0.01f, {0.0f, 0.0f, 0.0f}, 1.5849f, 0.01f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 10268.2f, 251.0f, 0.0f, 1}
#define EFX_REVERB_PRESET_DRIVING_FULLGRANDSTAND \
    {1.0f, 1.0f, 0.3162f, 0.2818f, 0.631f, 3.01f, 1.37f, 1.28f, 0.3548f, 0.09f, {0.0f, 0.0f, 0.0f}, 0.1778f, 0.049f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 10420.2f, 250.0f, 0.0f, 0}
#define EFX_REVERB_PRESET_DRIVING_EMPTYGRANDSTAND \
    {1.0f, 1.0f, 0.3162f, 1.0f, 0.7943f, 4.62f, 1.75f, 1.4f, 0.2082f, 0.09f, {0.0f, 0.0f, 0.0f}, 0.2512f, 0.049f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.0f, 0.9943f, 10420.2f, 250.0f, 0.0f, 0}
#define EFX_REVERB_PRESET_DRIVING_TUNNEL \
    {1.0f, 0.81f, 0.3162f, 0.3981f, 0.8913f, 3.42f, 0.94f, 1.31f, 0.7079f, 0.051f, {0.0f, 0.0f, 0.0f}, 0.7079f, 0.047f, {0.0f, 0.0f, 0.0f}, 0.214f, 0.05f, 0.25f, 0.0f, 0.9943f, 5000.0f, 155.3f, 0.0f, 1}
#define EFX_REVERB_PRESET_CITY_STREETS \
    {1.0f, 0.78f, 0.3162f, 0.7079f, 0.8913f, 1.79f, 1.12f, 0.91f, 0.2818f, 0.046f, {0.0f, 0.0f, 0.0f}, 0.1995f, 0.028f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.2f, 0.25f, 0.0f, 0.9943f, 5000.0f, 250.0f, 0.0f, 1}
#define EFX_REVERB_PRESET_CITY_SUBWAY \
    {1.0f, 0.74f, 0.3162f, 0.7079f, 0.8913f, 3.01f, 1.23f, 0.91f, 0.7079f, 0.046f, {0.0f, 0.0f, 0.0f}, 1.2589f, 0.028f, {0.0f, 0.0f, 0.0f}, 0.125f, 0.21f, 0.25f, 0.0f, 0.9943f, 5000.0f, 250.0f, 0.0f, 1}
#define EFX_REVERB_PRESET_CITY_MUSEUM \
    {1.0f, 0.82f, 0.3162f, 0.1778f, 0.1778f, 3.28f, 1.4f, 0.57f, 0.2512f, 0.039f, {0.0f, 0.0f, -0.0f}, 0.8913f, 0.034f, {0.0f, 0.0f, 0.0f}, 0.13f, 0.17f, 0.25f, 0.0f, 0.9943f, 2854.4f, 107.5f, 0.0f, 0}
#define EFX_REVERB_PRESET_CITY_LIBRARY \
    {1.0f, 0.82f, 0.3162f, 0.2818f, 0.0891f, 2.76f, 0.89f, 0.41f, 0.3548f, 0.029f, {0.0f, 0.0f, -0.0f}, 0.8913f, 0.02f, {0.0f, 0.0f, 0.0f}, 0.13f, 0.17f, 0.25f, 0.0f, 0.9943f, 2854.4f, 107.5f, 0.0f, 0}
#define EFX_REVERB_PRESET_CITY_UNDERPASS \
    {1.0f, 0.82f, 0.3162f, 0.4467f, 0.8913f, 3.57f, 1.12f, 0.91f, 0.3981f, 0.059f, {0.0f, 0.0f, 0.0f}, 0.8913f, 0.037f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.14f, 0.25f, 0.0f, 0.992f, 5000.0f, 250.0f, 0.0f, 1}
#define EFX_REVERB_PRESET_CITY_ABANDONED \
    {1.0f, 0.69f, 0.3162f, 0.7943f, 0.8913f, 3.28f, 1.17f, 0.91f, 0.4467f, 0.044f, {0.0f, 0.0f, 0.0f}, 0.2818f, 0.024f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.2f, 0.25f, 0.0f, 0.9966f, 5000.0f, 250.0f, 0.0f, 1}
#define EFX_REVERB_PRESET_DUSTYROOM \
    {0.3645f, 0.56f, 0.3162f, 0.7943f, 0.7079f, 1.79f, 0.38f, 0.21f, 0.5012f, 0.002f, {0.0f, 0.0f, 0.0f}, 1.2589f, 0.006f, {0.0f, 0.0f, 0.0f}, 0.202f, 0.05f, 0.25f, 0.0f, 0.9886f, 13046.0f, 163.3f, 0.0f, 1}
#define EFX_REVERB_PRESET_CHAPEL \
    {1.0f, 0.84f, 0.3162f, 0.5623f, 1.0f, 4.62f, 0.64f, 1.23f, 0.4467f, 0.032f, {0.0f, 0.0f, 0.0f}, 0.7943f, 0.049f, {0.0f, 0.0f, 0.0f}, 0.25f, 0.0f, 0.25f, 0.11f, 0.9943f, 5000.0f, 250.0f, 0.0f, 1}
#define EFX_REVERB_PRESET_SMALLWATERROOM \
    {1.0f, 0.7f, 0.3162f, 0.4477f, 1.0f, 1.51f, 1.25f, 1.14f, 0.8913f, 0.02f, {0.0f, 0.0f, 0.0f}, 1.4125f, 0.03f, {0.0f, 0.0f, 0.0f}, 0.179f, 0.15f, 0.895f, 0.19f, 0.992f, 5000.0f, 250.0f, 0.0f, 0}

#endif
