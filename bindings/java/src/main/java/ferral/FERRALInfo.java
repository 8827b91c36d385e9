package ferral;

/** {@code ALC_FERRAL_info}: lists of strings, for {@code ALUtil.getStringList(0, name)}. */
public final class FERRALInfo {
    public static final int ALC_VECTOR_LEVEL_FERRAL = 0xFE70;
    public static final int ALC_SETTINGS_FERRAL = 0xFE71;
    public static final int ALC_IGNORED_SETTINGS_FERRAL = 0xFE72;
    public static final int ALC_BUFFER_FORMATS_FERRAL = 0xFE73;

    private FERRALInfo() {}
}
