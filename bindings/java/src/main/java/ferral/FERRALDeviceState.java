package ferral;

/** {@code ALC_FERRAL_device_state}: integers of a device, and an event of {@code AL_SOFT_events}. */
public final class FERRALDeviceState {
    public static final int ALC_DEVICE_STATE_FERRAL = 0xFE48;
    public static final int ALC_RUNNING_FERRAL = 0xFE49;
    public static final int ALC_SUSPENDED_FERRAL = 0xFE4A;
    public static final int ALC_DISCONNECTED_FERRAL = 0xFE4B;
    public static final int ALC_BASE_LATENCY_FERRAL = 0xFE4C;
    public static final int ALC_OUTPUT_LATENCY_FERRAL = 0xFE4D;
    public static final int AL_EVENT_TYPE_DEVICE_STATE_FERRAL = 0xFE4E;

    private FERRALDeviceState() {}
}
