"""pyasc's names for the parts of the chip that aivemu does not emulate. Using one is an error that says so."""

from __future__ import annotations

from typing import Any, NoReturn

from aivemu.base.errors import UnsupportedError

_CUBE = "the cube (matmul) unit"

LANGUAGE = {
    _CUBE: """
        fixpipe set_fix_pipe_pre_quant_flag init_const_value load_data load_data_with_sparse load_data_with_transpose
        mmad mmad_with_sparse set_load_data_boundary set_load_data_padding_value set_load_data_repeat set_hf32_mode
        set_hf32_trans_mode set_mm_layout_transform FixpipeConfig FixpipeParamsV220 InitConstValueParams MmadParams
        DataCopyCO12DstParams LoadData2DParams LoadData2DParamsV2 LoadData2dTransposeParams LoadData2dTransposeParamsV2
        LoadData3DParamsV1 LoadData3DParamsV2 LoadData3DParamsV2Pro LoadDataRepeatParam BatchMode CO2Layout CubeFormat
        IterateMode IterateOrder LayoutMode MatmulConfigMode QuantModes ScheduleType TOTAL_L0C_SIZE TOTAL_L1_SIZE""",
    "the cube unit's image input": """
        set_aipp_functions load_image_to_local LoadImageToLocalParams AippChannelPaddingParams AippColorSpaceConvParams
        AippDataTypeConvParams AippPaddingParams AippParams AippSingleLineParams AippSwapParams AippInputFormat""",
    "communication between cards": "get_hccl_context set_hccl_context",
    "a C++ compiler": "inline void CodegenOptions CompileOptions LaunchOptions",
    "the hardware's memory watchpoints": "check_local_memory_ia CheckLocalMemoryIAParam",
}
ADVANCED = {
    _CUBE: """
        Matmul MatmulType register_matmul get_basic_config get_ib_share_norm_config get_matmul_api_tiling get_mdl_config
        get_mm_config get_normal_config get_special_basic_config get_special_mdl_config MatmulApiStaticTiling
        TCubeTiling MatmulBatchParams MatmulConfig MatmulFuncParams MatmulQuantParams MatmulShapeParams"""
}
HOST = {
    _CUBE: """
        BatchMatmulTiling CubeFormat DataType DequantType MatmulApiTiling MatmulConfigParams MatrixMadType
        MatrixTraverse MultiCoreMatmulTiling PlatformAscendC PlatformAscendCManager ScheduleType TPosition
        get_ascendc_platform"""
}


class Unsupported:
    """It can be imported and named in an annotation. Calling it, or asking it for a member, raises."""

    def __init__(self, name: str, needs: str) -> None:
        self._name, self._needs = name, needs

    def __call__(self, *args: Any, **named: Any) -> NoReturn:
        raise UnsupportedError(
            f"{self._name} is not supported: it needs {self._needs}, and aivemu has only vector cores"
        )

    def __getattr__(self, member: str) -> NoReturn:
        if member.startswith("_"):
            raise AttributeError(member)
        self()


def refusals(table: dict[str, str], prefix: str) -> dict[str, Unsupported]:
    return {name: Unsupported(f"{prefix}.{name}", needs) for needs, names in table.items() for name in names.split()}
