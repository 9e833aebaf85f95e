//! The names that a language, its compilers or its standard library have taken.

use crate::write::Format;

/// Whether a constant of this name would not compile.
pub(super) fn is_reserved(symbol: &str, format: Format) -> bool {
    let among = |lists: &[&str]| lists.iter().any(|list| has(list, symbol));
    match format {
        Format::C => among(&[C_FAMILY, CPP]) || is_in_c_library(symbol),
        Format::CSharp => among(&[C_FAMILY, CSHARP]) || is_csharp_member(symbol),
        Format::Rust => among(&[RUST]),
        Format::Glsl => is_in_shaders(symbol) || among(&[GLSL]) || is_glsl_resource(symbol),
        Format::Hlsl => is_in_shaders(symbol) || among(&[HLSL]) || is_hlsl_type(symbol),
        _ => is_in_shaders(symbol) || among(&[RUST, WGSL]),
    }
}

fn has(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

fn starts_with_any(symbol: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|start| symbol.starts_with(start))
}

/// A header is included beside the standard ones, so their names count too.
fn is_in_c_library(symbol: &str) -> bool {
    let is_compilers =
        symbol.strip_prefix('_').is_some_and(|rest| rest.starts_with(char::is_uppercase));
    let is_limit = symbol.rsplit_once('_').is_some_and(|(kind, end)| {
        has("MIN MAX", end) && (has(C_LIMITS, kind) || starts_with_any(kind, "INT UINT"))
    });
    is_compilers
        || is_limit
        || has(C_LIBRARY, symbol)
        || has(C_MATH, symbol)
        || symbol.strip_suffix(['f', 'l']).is_some_and(|double| has(C_MATH, double))
        || symbol.strip_suffix("_t").is_some_and(|kind| starts_with_any(kind, C_TYPES))
        || starts_with_any(
            symbol,
            "DBL_ EXIT_ FLT_ FP_ HUGE_VAL LDBL_ M_1_PI M_2_ M_LN M_LOG M_PI_ M_SQRT MATH_ERR SEEK_",
        )
}

/// A class cannot have the name of one of its members.
fn is_csharp_member(symbol: &str) -> bool {
    let fields = "AngularRadiusDegrees Color Direction Forward Intensity Irradiance";
    has("Create Rows", symbol) || symbol.strip_prefix("Sun").is_some_and(|field| has(fields, field))
}

fn is_in_shaders(symbol: &str) -> bool {
    // vec3, float4x4 and their kin are listed by their stems.
    let stem = symbol.split(|c: char| c.is_ascii_digit()).next().unwrap_or(symbol);
    [C_FAMILY, CPP, SHADERS].iter().any(|list| has(list, symbol))
        || has(SHADER_TYPE_STEMS, stem)
        || symbol.starts_with("gl_")
}

fn is_glsl_resource(symbol: &str) -> bool {
    let shape = |kind: &str| symbol.strip_prefix(kind);
    let mut shapes = "image iimage uimage sampler isampler usampler".split(' ').filter_map(shape);
    shapes.any(|shape| starts_with_any(shape, "1D 2D 3D Buffer Cube"))
        || shape("texture")
            .is_some_and(|rest| starts_with_any(rest, "Cube Gather Grad Lod Offset Proj Size"))
        || starts_with_any(symbol, "GL_ fvec hvec imageAtomic interpolateAt memoryBarrier")
        || symbol == "gl"
}

fn is_hlsl_type(symbol: &str) -> bool {
    let texture = ["Texture", "RWTexture"].iter().find_map(|kind| symbol.strip_prefix(kind));
    texture.is_some_and(|shape| starts_with_any(shape, "1D 2D 3D Buffer Cube"))
        || starts_with_any(symbol, "min10 min12 min16 RasterizerOrdered")
}

const C_FAMILY: &str = "bool break case catch char class const continue default do double else enum
    explicit extern false float for goto if int long namespace new operator private protected public
    return short sizeof static struct switch this throw true try using virtual void volatile while";
const CPP: &str = "alignas alignof and and_eq asm auto bitand bitor co_await co_return co_yield
    compl concept const_cast consteval constexpr constinit decltype delete dynamic_cast export
    friend inline main mutable noexcept not not_eq nullptr or or_eq register reinterpret_cast
    requires restrict signed static_assert static_cast template thread_local typedef typeid typename
    typeof union unsigned xor xor_eq";
/// With the macros that compilers define.
const C_LIBRARY: &str =
    "abort abs asctime atexit atof atoi atol atoll bsearch calloc clearerr clock
    ctime difftime div errno exit fclose feof ferror fflush fgetc fgetpos fgets fopen fprintf fputc
    fputs fread free freopen fscanf fseek fsetpos ftell fwrite getc getchar getenv gmtime i386 labs
    ldiv linux llabs lldiv localtime malloc math_errhandling mblen mbstowcs mbtowc memchr memcmp
    memcpy memmove memset mktime perror printf putc putchar puts qsort rand realloc remove rename
    rewind scanf setbuf setvbuf snprintf sparc sprintf srand sscanf std stderr stdin stdout strcat
    strchr strcmp strcoll strcpy strcspn strerror strftime strlen strncat strncmp strncpy strpbrk
    strrchr strspn strstr strtod strtof strtok strtol strtold strtoll strtoul strtoull strxfrm
    system time tmpfile tmpnam ungetc unix va_list vfprintf vfscanf vprintf vscanf vsnprintf
    alloca bcmp bcopy bzero ffs index random rindex select stpcpy strcasecmp strdup strndup strsep
    vsprintf vsscanf wcstombs wctomb BUFSIZ CHAR_BIT CLOCKS_PER_SEC DECIMAL_DIG E2BIG EACCES
    EADDRINUSE EADDRNOTAVAIL EADV EAFNOSUPPORT EAGAIN EALREADY EBADE EBADF EBADFD EBADMSG EBADR
    EBADRQC EBADSLT EBFONT EBUSY ECANCELED ECHILD ECHRNG ECOMM ECONNABORTED ECONNREFUSED ECONNRESET
    EDEADLK EDEADLOCK EDESTADDRREQ EDOM EDOTDOT EDQUOT EEXIST EFAULT EFBIG EHOSTDOWN EHOSTUNREACH
    EHWPOISON EIDRM EILSEQ EINPROGRESS EINTR EINVAL EIO EISCONN EISDIR EISNAM EKEYEXPIRED
    EKEYREJECTED EKEYREVOKED EL2HLT EL2NSYNC EL3HLT EL3RST ELIBACC ELIBBAD ELIBEXEC ELIBMAX ELIBSCN
    ELNRNG ELOOP EMEDIUMTYPE EMFILE EMLINK EMSGSIZE EMULTIHOP ENAMETOOLONG ENAVAIL ENETDOWN
    ENETRESET ENETUNREACH ENFILE ENOANO ENOBUFS ENOCSI ENODATA ENODEV ENOENT ENOEXEC ENOKEY ENOLCK
    ENOLINK ENOMEDIUM ENOMEM ENOMSG ENONET ENOPKG ENOPROTOOPT ENOSPC ENOSR ENOSTR ENOSYS ENOTBLK
    ENOTCONN ENOTDIR ENOTEMPTY ENOTNAM ENOTRECOVERABLE ENOTSOCK ENOTSUP ENOTTY ENOTUNIQ ENXIO EOF
    EOPNOTSUPP EOVERFLOW EOWNERDEAD EPERM EPFNOSUPPORT EPIPE EPROTO EPROTONOSUPPORT EPROTOTYPE
    ERANGE EREMCHG EREMOTE EREMOTEIO ERESTART ERFKILL EROFS ESHUTDOWN ESOCKTNOSUPPORT ESPIPE ESRCH
    ESRMNT ESTALE ESTRPIPE ETIME ETIMEDOUT ETOOMANYREFS ETXTBSY EUCLEAN EUNATCH EUSERS EWOULDBLOCK
    EXDEV EXFULL FALSE FILE INFINITY L_tmpnam M_E M_PI NAN NULL TRUE WIN32 WIN64";
/// Each also with an f and an l after it.
const C_MATH: &str = "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc
    exp exp2 expm1 fabs fdim floor fma fmax fmin fmod frexp hypot ilogb ldexp lgamma llrint llround
    log log10 log1p log2 logb lrint lround modf nan nearbyint nextafter nexttoward pow remainder
    remquo rint round scalbln scalbn sin sinh sqrt tan tanh tgamma trunc drem finite gamma isinf
    isnan j0 j1 jn scalb signgam significand sincos y0 y1 yn";
const C_LIMITS: &str = "CHAR FILENAME FOPEN LLONG LONG MB_CUR MB_LEN PTRDIFF RAND SCHAR SHRT
    SIG_ATOMIC SIZE TMP UCHAR ULLONG ULONG USHRT WCHAR WINT";
const C_TYPES: &str = "char clock div double float fpos int ldiv lldiv ptrdiff size time uint
    wchar";
const CSHARP: &str = "abstract as base byte checked decimal delegate event finally fixed foreach
    implicit in interface internal is lock null object out override params readonly ref sbyte sealed
    stackalloc string typeof uint ulong unchecked unsafe ushort UnityEngine";
const RUST: &str = "abstract as async await become box break const continue crate do dyn else enum
    extern false final fn for gen if impl in let loop macro match mod move mut override priv pub ref
    return self static struct super trait true try type typeof unsafe unsized use virtual where
    while yield Self";
/// With the names that the generated function uses.
const SHADERS: &str = "active attribute buffer cast cbuffer centroid coherent common discard
    external filter fixed flat groupshared highp in inout input interface invariant layout line
    linear lowp matrix max mediump n nointerpolation noperspective out output partition pass patch
    point precise precision probe readonly resource sample shared smooth snorm string subroutine
    technique triangle uniform unorm varying vector writeonly";
const SHADER_TYPE_STEMS: &str = "bool bvec dmat double dvec float half int ivec mat sampler texture
    uint uvec vec";
/// GLSL ES lets nothing take the name of a built-in function.
const GLSL: &str = "abs absoluteDifference acos acosh addSaturate all any asin asinh atan atanh
    atomic_uint average averageRounded beginInvocationInterlockARB ceil clamp controlBarrier cos
    cosh countLeadingZeros countTrailingZeros cross dFdx dFdy debugPrintfEXT degrees determinant
    distance dot endInvocationInterlockARB equal exp exp2 faceforward floatBitsToInt floatBitsToUint
    floor fract fwidth greaterThan greaterThanEqual helperInvocationEXT imageLoad imageStore
    intBitsToFloat inverse inversesqrt isinf isnan length lessThan lessThanEqual log log2
    matrixCompMult max memoryBarrier min mix mod modf multiply32x16 noinline normalize notEqual
    outerProduct packHalf2x16 packSnorm2x16 packUnorm2x16 pow radians reflect refract round
    roundEven shadow2DEXT shadow2DProjEXT sign sin sinh smoothstep sqrt step subtractSaturate superp
    tan tanh texelFetch texelFetchOffset transpose trunc uintBitsToFloat unpackHalf2x16
    unpackSnorm2x16 unpackUnorm2x16 barrier bitCount bitfieldExtract bitfieldInsert bitfieldReverse
    findLSB findMSB fma frexp imageSize imulExtended ldexp packSnorm4x8 packUnorm4x8 uaddCarry
    umulExtended unpackSnorm4x8 unpackUnorm4x8 usubBorrow";
const HLSL: &str = "asm_fragment column_major compile compile_fragment dword fxgroup
    globallycoherent lineadj max packoffset pixelfragment row_major samplerCUBE sampler_state
    stateblock stateblock_state tbuffer technique10 technique11 triangleadj vertexfragment
    AppendStructuredBuffer BlendState Buffer ByteAddressBuffer ComputeShader ConstantBuffer
    ConsumeStructuredBuffer DepthStencilState DepthStencilView DomainShader GeometryShader
    HullShader InputPatch LineStream NULL OutputPatch PixelShader PointStream RWBuffer
    RWByteAddressBuffer RWStructuredBuffer RasterizerState RayDesc RayQuery
    RaytracingAccelerationStructure RenderTargetView SamplerComparisonState SamplerState
    StructuredBuffer SubpassInput SubpassInputMS TriangleStream VertexShader";
const WGSL: &str = "alias array asm_fragment column_major compile compile_fragment const_assert
    continuing debugger demote demote_to_helper diagnostic enable extends f32 fallthrough finally
    from fxgroup get i32 implements import instanceof macro_rules meta module nil noinline
    non_coherent noncoherent null of package packoffset pixelfragment premerge regardless require
    set std target unless var wgsl with NULL";
