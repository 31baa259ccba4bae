//! Run-time dispatch: POPCNT, BMI and AVX2 for code that is written without them.

/// Evaluates an expression as compiled for the x86-64 processors made since about 2013, if this is one. Only what
/// is inlined into it gains, and the whole becomes one call.
macro_rules! specialised {
    ($work:expr) => {
        $crate::platform::dispatch(
            #[inline(always)]
            || $work,
        )
    };
}
pub(crate) use specialised;

/// Evaluates a bulky step of the search that does not search itself. In WebAssembly that is a call, since all code
/// around a deeper search is slowed by being able to suspend.
macro_rules! apart {
    ($work:expr) => {
        match () {
            #[cfg(target_family = "wasm")]
            () => $crate::platform::specialised!($work),
            #[cfg(not(target_family = "wasm"))]
            () => $work,
        }
    };
}
pub(crate) use apart;

#[inline(always)]
pub fn dispatch<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_modern() {
        // SAFETY: every feature that `modern` enables has been detected.
        return unsafe { modern(work) };
    }
    as_built(work)
}

/// Names the instructions that the search runs on, apart from the network's kernel.
pub fn instructions() -> String {
    #[cfg(target_arch = "x86_64")]
    if is_modern() {
        let chosen = if cfg!(target_feature = "avx2") { "when built" } else { "at run time" };
        return format!("x86_64 with POPCNT, LZCNT, BMI2 and AVX2, chosen {chosen}");
    }
    format!("plain {}", std::env::consts::ARCH)
}

#[inline(never)]
fn as_built<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn is_modern() -> bool {
    static IS_MODERN: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
        is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt")
    });
    let is_assumed = cfg!(all(
        target_feature = "avx2",
        target_feature = "bmi1",
        target_feature = "bmi2",
        target_feature = "lzcnt",
        target_feature = "popcnt"
    ));
    is_assumed || *IS_MODERN
}

#[cfg(target_arch = "x86_64")]
#[inline(never)]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn modern<T>(work: impl FnOnce() -> T) -> T {
    work()
}
